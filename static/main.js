import { ask, crowded } from "./api/client.js";
import { online, untilReady } from "./api/connection.js";
import { Course } from "./course/course.js";
import { byId } from "./lib/dom.js";
import { letFingersScrollOverSliders } from "./lib/sliders.js";
import { sleep } from "./lib/timing.js";
import { plotlyLoaded } from "./plot/plotly.js";
import { Address } from "./shell/address.js";
import { loadTheRest } from "./shell/lazy.js";
import { notify } from "./shell/notices.js";
import { Router } from "./shell/router.js";
import { showStartUp } from "./shell/splash.js";
import { themeButton } from "./shell/theme.js";
import { addTools } from "./shell/tools.js";
import { TABS } from "./tabs.js";

const SERVER_GONE = "The server does not answer. Your work is kept, and goes on as soon as it is back.";
const SERVER_FULL = "The server is busy. The page will ask again in a moment.";

byId("tools").append(themeButton());
online.watch(() => notify("connection", online.value ? null : SERVER_GONE));
crowded.watch(() => notify("crowd", crowded.value ? SERVER_FULL : null, "calm"));
plotlyLoaded.watch(loadTheRest);
letFingersScrollOverSliders();

let catalog = null;
while (!catalog) {
  await untilReady(showStartUp);
  catalog = await ask("catalog").catch(() => sleep(1000));
}
const router = new Router(TABS, catalog);
addTools(new Address(router, new Course(router)));

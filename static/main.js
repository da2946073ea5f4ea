import { ask, serverBusy } from "./api/client.js";
import { followHealth, online } from "./api/connection.js";
import { watchOwnModels } from "./api/own-models.js";
import { Course } from "./course/course.js";
import { byId } from "./lib/dom.js";
import { effect } from "./lib/signal.js";
import { sleep } from "./lib/timing.js";
import { loadPlotly } from "./plot/plotly.js";
import { Address } from "./shell/address.js";
import { noteCompiling, showNoServer } from "./shell/start-up.js";
import { addTools } from "./shell/tools.js";
import { TABS } from "./tabs/index.js";
import { loadTheRest } from "./ui/lazy.js";
import { notify } from "./ui/notices.js";
import { simpleView } from "./ui/simple-view.js";
import { letFingersScrollOverSliders } from "./ui/sliders.js";
import { themeButton } from "./ui/theme.js";
import { Router } from "./workspace/router.js";

const SERVER_GONE = "The server does not answer. Your work is kept, and goes on as soon as it is back.";
const SERVER_FULL = "The server is busy. The page will ask again in a moment.";

byId("tools").append(themeButton());
online.watch(() => notify("connection", online.value ? null : SERVER_GONE));
serverBusy.watch(() => notify("crowd", serverBusy.value ? SERVER_FULL : null, "calm"));
loadPlotly();
letFingersScrollOverSliders();

let catalog = null;
while (!catalog) {
  catalog = await ask("catalog").catch(showNoServer);
  if (!catalog) await sleep(700);
}
followHealth();
if (catalog.own_models) await watchOwnModels();
const router = new Router(TABS, catalog);
noteCompiling(router);
addTools(new Address(router, new Course(router)));
// The simple view leads to little of the rest.
effect([router.shown, simpleView, online], () => router.shown.value && !simpleView.value && loadTheRest());

import { ask } from "./api/client.js";
import { online, untilReady } from "./api/connection.js";
import { byId } from "./lib/dom.js";
import { sleep } from "./lib/timing.js";
import { notify } from "./shell/notices.js";
import { startRouter } from "./shell/router.js";
import { showStartUp } from "./shell/splash.js";
import { themeButton } from "./shell/theme.js";
import { TABS } from "./tabs.js";

const SERVER_GONE = "The server does not answer. Your work is kept, and goes on as soon as it is back.";

byId("tools").append(themeButton());
online.watch(() => notify("connection", online.value ? null : SERVER_GONE));

let catalog = null;
while (!catalog) {
  await untilReady(showStartUp);
  catalog = await ask("catalog").catch(() => sleep(1000));
}
startRouter(TABS, catalog);

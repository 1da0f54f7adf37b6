// A phone as the host: it dials robots that listen, and needs no gateway.

import { fitAboveKeyboard } from "../../../device-gateway/web/robot/phone.js";
import { keepAwake } from "../../../device-gateway/web/shared/awake.js";
import { loadCore } from "./core.js";
import { Talk } from "./talk.js";
import { showPage } from "./views/page.js";
import { catalogue } from "./words.js";

/** @param {import("./core.js").Core} core */
function start(core) {
  Object.assign(catalogue, core("words"));
  showPage(new Talk(core));
  fitAboveKeyboard();
  keepAwake();
}

loadCore(document.getElementById("core")?.textContent ?? "").then(start, () => {
  document.getElementById("unable")?.removeAttribute("hidden");
});

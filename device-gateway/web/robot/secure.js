// Leads a visitor to the pages' HTTPS address, and says beforehand what their browser will warn of.

import { query } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { takeSecret } from "../shared/memory.js";
import { languageButton, show } from "./views/screen.js";
import { t } from "./words.js";

const pass = takeSecret("pass") ?? "";
/** @type {string | null} */
const site = await query(pass, { query: "hearing" }).then(({ secureSite }) => secureSite, () => null);

function explanation() {
  const goOn = () => location.assign(`${site}/robot#pass=${encodeURIComponent(pass)}`);
  return [
    element("p", {}, t("robot-secure-why")),
    element("ul", {},
      element("li", {}, t("robot-secure-chrome")),
      element("li", {}, t("robot-secure-safari")),
      element("li", {}, t("robot-secure-firefox"))),
    element("p", { class: "caution" }, t("robot-secure-caution", { site })),
    element("button", { class: "primary", onclick: goOn }, t("robot-secure-go-on")),
  ];
}

show(() => ({
  node: element("main", { class: "secure" },
    languageButton(),
    element("h1", { tabindex: -1 }, t("robot-secure-heading")),
    ...(site ? explanation() : [element("p", {}, t("robot-secure-none"))]),
    element("button", { onclick: () => location.assign("robot") }, t("robot-secure-type"))),
  dispose() {},
}));

// Lets the browser's Back close what lies on top of a page, rather than leave the page.

import { givenSecret } from "./memory.js";

/** Call it whenever something is opened. One entry in the history serves them all. */
export function catchBack() {
  if (!history.state?.isCatch) history.pushState({ isCatch: true }, "");
}

/** @param {() => boolean} close Returns whether anything was open. */
export function onBack(close) {
  addEventListener("popstate", () => {
    const isANewLink = givenSecret("pass") || givenSecret("token");
    if (!isANewLink && !history.state?.isCatch && !close()) history.back();
  });
}

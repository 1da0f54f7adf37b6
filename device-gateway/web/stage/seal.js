// The small mark that says who vouches for a robot's line.

import { element } from "../shared/dom.js";
import { t } from "./words.js";

const WORDS = {
  robot: () => t("stage-signed-robot"),
  venue: () => t("stage-signed-venue"),
  unsigned: () => t("stage-unsigned"),
  wrong: () => t("stage-signed-wrong"),
};

/** @param {keyof typeof WORDS} signed */
export function seal(signed = "unsigned") {
  return element("small", { class: "seal", "data-signed": signed }, WORDS[signed]());
}

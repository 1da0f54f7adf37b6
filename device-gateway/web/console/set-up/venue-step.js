// The language and the venue's name.

import { language, switchLanguage } from "../../shared/language.js";
import { VERBATIM, field, form, note, select, submitButton } from "../controls.js";
import { change } from "../state.js";
import { h } from "../view.js";
import { t } from "../words.js";
import { outcome, save } from "./attempts.js";

/** @param {import("../types.js").Settings} settings */
export function venueStep({ venue, canBeRenamed }) {
  function onchange() {
    switchLanguage();
    change({});
  }
  const name = { id: "venue-name", name: "name", value: venue, required: true, readonly: !canBeRenamed, ...VERBATIM };
  return [
    note(t("console-setup-venue-about")),
    form(keepVenue,
      field(t("console-setup-language"),
        select({ value: language(), onchange }, [["ja", "日本語"], ["en", "English"]])),
      field(t("console-setup-venue-name"), h("input", name), canBeRenamed
        ? t("console-setup-venue-name-hint")
        : t("console-setup-venue-name-fixed")),
      submitButton(t("console-save"), "plain"),
      outcome("venue")),
  ];
}

export function keepVenue() {
  const { value } = /** @type {HTMLInputElement} */ (document.getElementById("venue-name"));
  return save("venue", { action: "setVenue", name: value.normalize("NFKC"), language: language() });
}

// What one agent is allowed. Each change takes effect at once.

import { steer } from "./commands.js";
import { note, toggle } from "./controls.js";
import { openSheet } from "./sheet.js";
import { state } from "./state.js";
import { h } from "./view.js";
import { t, term } from "./words.js";

/** @import {Glossary} from "./words.js" */

/** @type {Glossary} */
const PERMISSIONS = {
  canSpeak: () => t("console-grant-can-speak"),
  canReceiveDirectedSpeech: () => t("console-grant-can-receive-directed-speech"),
  canPerformOwnShellReactions: () => t("console-grant-can-perform-own-shell-reactions"),
  canUseOwnBusinessTools: () => t("console-grant-can-use-own-business-tools"),
  canAccessHostTools: () => t("console-grant-can-access-host-tools"),
};

/** @type {Glossary} */
const VISIBILITIES = {
  none: () => t("console-visibility-none"),
  sinceJoin: () => t("console-visibility-since-join"),
  full: () => t("console-visibility-full"),
};

/**
 * @param {import("./types.js").Conversation} talk
 * @param {import("./types.js").Agent} agent
 */
export function editGrants(talk, { participant: { id, name }, venue }) {
  const set = (/** @type {object} */ grant) => steer(talk, { action: "grant", agent: id, grant });
  openSheet(t("console-grants-of-name", { name }), () => {
    const agents = state.status?.conversations.find((it) => it.id === talk.id)?.agents;
    const grant = agents?.find(({ participant }) => participant.id === id)?.grant;
    if (!grant) return note(t("console-name-has-left", { name }));
    /** @param {string} level */
    const choice = (level) => {
      const isChosen = String(grant.transcriptVisibility === level);
      const onclick = () => set({ transcriptVisibility: level });
      return h("button.choice", { type: "button", "aria-pressed": isChosen, onclick }, term(VISIBILITIES, level));
    };
    return [
      h("div", {}, Object.keys(PERMISSIONS).map((key) =>
        toggle(term(PERMISSIONS, key), Boolean(grant[key]), (on) => set({ [key]: on })))),
      h("fieldset.choices", {},
        h("legend", {}, t("console-visibility")),
        Object.keys(VISIBILITIES).map(choice)),
      (venue || talk.hosting !== "home") && note(t("console-grants-across-venues")),
    ];
  });
}

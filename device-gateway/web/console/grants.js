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
  canSpeak: ["May speak", "発言できる"],
  canReceiveDirectedSpeech: ["May be spoken to", "話しかけを受け取れる"],
  canPerformOwnShellReactions: ["May nod and react", "うなずきや表情で反応できる"],
  canUseOwnBusinessTools: ["May use its own job's tools", "自分の仕事のツールを使える"],
  canAccessHostTools: ["May use the host's tools", "ホストのツールを使える"],
};

/** @type {Glossary} */
const VISIBILITIES = {
  none: ["Only what is addressed to it", "自分あての発言だけ"],
  sinceJoin: ["Everything since it joined", "参加してからの発言"],
  full: ["Also what came before", "参加する前の発言も"],
};

/**
 * @param {import("./types.js").Conversation} talk
 * @param {import("./types.js").Agent} agent
 */
export function editGrants(talk, { participant: { id, name }, venue }) {
  const set = (/** @type {object} */ grant) => steer(talk, { action: "grant", agent: id, grant });
  openSheet(t(`Grants of ${name}`, `${name}の権限`), () => {
    const agents = state.status?.conversations.find((it) => it.id === talk.id)?.agents;
    const grant = agents?.find(({ participant }) => participant.id === id)?.grant;
    if (!grant) return note(t(`${name} has left.`, `${name}は退出しました。`));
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
        h("legend", {}, t("What it is told of the talk", "伝える会話の範囲")),
        Object.keys(VISIBILITIES).map(choice)),
      (venue || talk.hosting !== "home") && note(t(
        "Across venues a grant can be narrowed, but not widened past what the other venue allows.",
        "会場をまたぐ権限は、狭めることはできますが、相手の会場が許す範囲より広げることはできません。",
      )),
    ];
  });
}

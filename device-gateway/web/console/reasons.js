// The host's decisions in plain words.

import { dotted, duration, names, t, term } from "./words.js";

/** @import {Decision} from "./types.js" */
/** @import {Glossary} from "./words.js" */

/** @type {Glossary} */
const REASONS = {
  explicitAddress: ["Was spoken to", "話しかけられたため"],
  openQuestion: ["Answers a question that was open to all", "みんなへの問いかけに答えるため"],
  roleMatch: ["Has the role that was called for", "求められた役割の担当のため"],
  capabilityMatch: ["Is best able to answer", "質問にいちばん詳しいため"],
  topicPlan: ["Opens the next topic", "次の話題を始めるため"],
  safetyFallback: ["A safety rule stopped the last line", "直前の発言を安全ルールで止めたため"],
  manualOverride: ["Was given the floor by the operator or a moderator", "オペレーターか司会が指名したため"],
  longestSilent: ["Has waited longest for a turn", "いちばん長く話していないため"],
  timeout: ["The last speaker ran out of time", "前の話し手が時間切れになったため"],
  raisedHand: ["Raised a hand", "手を挙げたため"],
};

/** @type {Glossary} */
const SILENCES = {
  talking: ["Nobody has the floor", "いまは誰の番でもありません"],
  waiting: ["Nobody can take a turn yet", "話せる参加者を待っています"],
  resting: ["The robots rest until a person speaks", "人が話しかけるまで、ひと休みします"],
  paused: ["No turns are given until it is started again", "再開するまで、順番は回りません"],
  ended: ["The conversation is over", "会話は終わりました"],
};

/** @param {Decision} decision */
export function reasonFor(decision) {
  const standIn = decision.standIn && t("decided here while the home is out of reach", "ホスト会場の代わりに判断");
  return dotted(decision.selectedSpeaker ? term(REASONS, decision.reasonCode) : silence(decision), standIn);
}

/** @param {Decision} decision */
function silence({ bidWindowMs, waitMs, targetParticipants, phase }) {
  if (bidWindowMs) return t("The host asks who can answer", "答えられるロボットを募っています");
  if (!waitMs) return term(SILENCES, phase);
  const [who, long] = [names(targetParticipants) || t("a person", "人"), duration(waitMs)];
  return t(`The host waits ${long} for ${who} to reply`, `${who}の返事を${long}待ちます`);
}

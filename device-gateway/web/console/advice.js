// Which robots are in trouble, and what the operator can do about it.

import { duration, t, term } from "./words.js";

/** @import {Agent, Device, Status} from "./types.js" */
/** @import {Glossary} from "./words.js" */
/** @typedef {{id: string, name: string, what: string, advice: string, adviceLang?: string}} Trouble */

/** One slow turn is no cause for alarm. */
const MISSES_WORTH_TELLING = 2;

/** @type {Glossary} */
const KINDS = {
  factory: () => t("console-kind-factory"),
  aiStackchan2: () => t("console-kind-ai-stackchan2"),
  aiStackchanEx: () => t("console-kind-ai-stackchan-ex"),
  websocket: () => t("console-kind-websocket"),
  ghostAlone: () => t("console-kind-ghost-alone"),
  visitor: () => t("console-kind-visitor"),
  moddable: () => t("console-kind-moddable"),
  customFirmware: () => t("console-kind-custom-firmware"),
  phoneCompanion: () => t("console-kind-phone-companion"),
  browserSimulator: () => t("console-kind-browser-simulator"),
  cloudProxy: () => t("console-kind-cloud-proxy"),
  unknown: () => t("console-kind-unknown"),
};

const DIALLED = () => t("console-way-back-dialled");
const IN_A_BROWSER = () => t("console-way-back-browser");
const A_PROGRAM = () => t("console-way-back-program");

/** @type {Glossary} */
const WAYS_BACK = {
  factory: () => t("console-way-back-factory"),
  aiStackchan2: DIALLED,
  aiStackchanEx: DIALLED,
  websocket: DIALLED,
  ghostAlone: A_PROGRAM,
  cloudProxy: A_PROGRAM,
  visitor: IN_A_BROWSER,
  phoneCompanion: IN_A_BROWSER,
  browserSimulator: IN_A_BROWSER,
  moddable: () => t("console-way-back-moddable"),
  unknown: () => t("console-way-back-unknown"),
};

/** @param {Device} device */
function kindOf({ isFactory, isVisitor, settings, kind }) {
  if (isFactory) return "factory";
  return isVisitor ? "visitor" : (settings.way?.kind ?? kind ?? "unknown");
}

/** @param {Device} device */
export function kindName(device) {
  return term(KINDS, kindOf(device));
}

/** @param {Device} device */
export function wayBack(device) {
  return term(WAYS_BACK, kindOf(device) in WAYS_BACK ? kindOf(device) : "unknown");
}

/**
 * Leaves out visitors, who come and go, and robots with no known problem that have not been seen since the start.
 * @param {Status} status
 * @returns {Trouble[]}
 */
export function troubles({ devices, conversations, offer }) {
  const agents = conversations.filter(({ phase }) => phase !== "ended").flatMap((talk) => talk.agents);
  const byId = new Map(devices.map((device) => [device.agent, device]));
  /** @type {Map<string, Trouble>} */
  const found = new Map();
  /** @type {(id: string, name: string, problem: [string, string] | null) => unknown} */
  const add = (id, name, problem) =>
    problem && !found.has(id) && found.set(id, { id, name, what: problem[0], advice: problem[1] });

  const members = new Set(agents.map(({ participant }) => participant.id));
  for (const device of devices.filter(({ isVisitor }) => !isVisitor)) {
    const isMissed = device.state === "offline" && (device.goneMs !== null || members.has(device.agent));
    const hasNoVoice = device.state === "connected" && device.isFactory && offer.voices.length === 0;
    if (device.problem) {
      // Its adapter knows better than the advice for its kind, but only in English.
      const what = isMissed ? droppedOut(device.goneMs) : t("console-has-a-problem");
      found.set(device.agent, { id: device.agent, name: device.name, what, advice: device.problem, adviceLang: "en" });
    }
    add(device.agent, device.name, isMissed ? [droppedOut(device.goneMs), wayBack(device)] : null);
    add(device.agent, device.name, hasNoVoice ? voiceless() : null);
  }
  for (const agent of agents) {
    const { id, name } = agent.participant;
    if (!byId.get(id)?.isVisitor) add(id, name, troubleInTalk(agent));
  }
  return [...found.values()];
}

/** @param {number | null} goneMs */
function droppedOut(goneMs) {
  if (goneMs === null) return t("console-dropped-out");
  return t("console-dropped-out-ago", { duration: duration(goneMs) });
}

/** @returns {[string, string]} */
function voiceless() {
  return [t("console-has-no-voice"), t("console-no-voice-advice")];
}

/**
 * @param {Agent} agent
 * @returns {[what: string, advice: string] | null}
 */
function troubleInTalk({ state, venue, misses, shellInDoubt }) {
  if (state === "offline") {
    return [droppedOut(null), !venue ? A_PROGRAM() : t("console-dropped-out-elsewhere-advice", { venue })];
  }
  if (shellInDoubt) return [t("console-line-unfinished"), t("console-line-unfinished-advice")];
  if (misses < MISSES_WORTH_TELLING || state === "muted") return null;
  const what = t("console-missed-turns", { misses });
  if (venue) return [what, t("console-missed-turns-elsewhere-advice", { venue })];
  return [what, t("console-missed-turns-advice")];
}

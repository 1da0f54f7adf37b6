// Which robots are in trouble, and what the operator can do about it.

import { duration, t, term } from "./words.js";

/** @import {Agent, Device, Status} from "./types.js" */
/** @import {Glossary} from "./words.js" */
/** @typedef {{id: string, name: string, what: string, advice: string, adviceLang?: string}} Trouble */

/** One slow turn is no cause for alarm. */
const MISSES_WORTH_TELLING = 2;

/** @type {Glossary} */
const KINDS = {
  factory: ["Factory firmware", "出荷時ファームウェア"],
  aiStackchan2: ["AI_StackChan2", "AI_StackChan2"],
  aiStackchanEx: ["AI_StackChan_Ex", "AI_StackChan_Ex"],
  websocket: ["Dialled by the gateway", "ゲートウェイから接続"],
  ghostAlone: ["Ghost with no body", "体のないゴースト"],
  visitor: ["Visitor's phone", "来場者のスマホ"],
  moddable: ["Moddable", "Moddable"],
  customFirmware: ["Own firmware", "自作ファームウェア"],
  phoneCompanion: ["Phone", "スマホ"],
  browserSimulator: ["Browser", "ブラウザー"],
  cloudProxy: ["Remote agent", "リモートのエージェント"],
  unknown: ["Robot", "ロボット"],
};

/** @type {[string, string]} */
const DIALLED = [
  "Check its power and Wi-Fi; the gateway keeps calling it. If it starts with a new IP address, put that in Settings.",
  "電源と Wi-Fi を確認してください。自動でつなぎ直します。IP アドレスが変わったら「設定」で直してください。",
];
/** @type {[string, string]} */
const IN_A_BROWSER = [
  "Wake the phone and bring its page to the front. It reconnects by itself.",
  "スマホの画面をつけて、ページを前面に出してください。自動でつながり直します。",
];
/** @type {[string, string]} */
const A_PROGRAM = [
  "Check that its program or service is running, and that it can reach the gateway.",
  "プログラムやサービスが動いていて、ゲートウェイと通信できるか確認してください。",
];

/** @type {Glossary} */
const WAYS_BACK = {
  factory: [
    "Tap its face: this firmware never reconnects by itself. If nothing happens, restart it and open AI Agent.",
    "顔をタップしてください。このファームウェアは自動では再接続しません。戻らなければ再起動して AI Agent を開きます。",
  ],
  aiStackchan2: DIALLED,
  aiStackchanEx: DIALLED,
  websocket: DIALLED,
  ghostAlone: A_PROGRAM,
  cloudProxy: A_PROGRAM,
  visitor: IN_A_BROWSER,
  phoneCompanion: IN_A_BROWSER,
  browserSimulator: IN_A_BROWSER,
  moddable: [
    "Check its battery and Wi-Fi. The MOD reconnects by itself; if it has not after a minute, restart the robot.",
    "電池と Wi-Fi を確認してください。MOD は自動で再接続します。1分たっても戻らなければ再起動します。",
  ],
  unknown: [
    "Check its power and that it is on the gateway's Wi-Fi, then restart it. It needs no new approval.",
    "電源と、ゲートウェイと同じ Wi-Fi にいるかを確認して、再起動してください。承認し直す必要はありません。",
  ],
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
      const what = isMissed ? droppedOut(device.goneMs) : t("has a problem", "問題があります");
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
  if (goneMs === null) return t("dropped out", "接続が切れました");
  return t(`dropped out ${duration(goneMs)} ago`, `${duration(goneMs)}前に接続が切れました`);
}

/** @returns {[string, string]} */
function voiceless() {
  return [t("has no voice", "声がありません"), t(
    "Install Open JTalk or espeak-ng on the gateway, or name a voice in config.toml, and restart the gateway.",
    "ゲートウェイに Open JTalk か espeak-ng を入れるか、config.toml に声を設定して、再起動してください。",
  )];
}

/**
 * @param {Agent} agent
 * @returns {[what: string, advice: string] | null}
 */
function troubleInTalk({ state, venue, misses, shellInDoubt }) {
  if (state === "offline") {
    return [droppedOut(null), !venue ? t(...A_PROGRAM) : t(
      `It stands at ${venue}, so only that venue's operator can help. The talk goes on without it.`,
      `${venue} のロボットです。そちらのオペレーターに連絡してください。会話はこのまま続きます。`,
    )];
  }
  if (shellInDoubt) {
    return [t("did not finish its last line", "直前の発言が終わりませんでした"), t(
      "Press Test. If it stays silent, restart the robot.",
      "「テスト」を押してください。音が出なければ、ロボットを再起動します。",
    )];
  }
  if (misses < MISSES_WORTH_TELLING || state === "muted") return null;
  const what = t(`missed ${misses} turns in a row`, `${misses}回続けて答えられていません`);
  if (venue) return [what, t(`Tell the operator of ${venue}.`, `${venue} のオペレーターに連絡してください。`)];
  return [what, t(
    "Its ghost is slow or down. Give it another ghost in Settings, or mute it so that the others need not wait.",
    "ゴーストが遅いか止まっています。「設定」で別のゴーストにするか、ほかを待たせないようミュートしてください。",
  )];
}

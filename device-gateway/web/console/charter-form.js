// A charter as a form. What the form has no field for stays as it is.

import { lookUp, perform } from "./commands.js";
import { VERBATIM, field, note, select, submitButton } from "./controls.js";
import { complain } from "./notices.js";
import { attempt, outcome, tell } from "./set-up/attempts.js";
import { openSheet, sheetForm } from "./sheet.js";
import { h } from "./view.js";
import { t } from "./words.js";

/** @typedef {Record<string, any>} Charter As in its file. */

/**
 * @param {string} example The YAML to start from.
 * @param {(fields: {charter: string}) => Promise<boolean>} create
 */
export async function newCharter(example, create) {
  const start = await attempt("charter", { action: "readCharter", text: example });
  if (!start) return;
  const band = { name: "band", value: start.band, required: true, ...VERBATIM };
  openForm(t("console-new-conversation-title"), start, t("console-create"),
    (charter) => create({ charter: JSON.stringify(charter) }),
    field(t("console-charter-band"), h("input", band), t("console-charter-band-hint")));
}

/** @param {string} conversation */
export async function editCharter(conversation) {
  const title = t("console-charter-title", { conversation });
  const files = await attempt("charter", { action: "charterFiles" });
  if (!files) return complain(t("console-refusal-unreachable"));
  if (Object.hasOwn(files, conversation)) {
    const file = files[conversation];
    return openSheet(title, () => note(t("console-charter-has-file", { file })));
  }
  const start = await lookUp({ query: "charter", conversation });
  if (!start) return;
  openForm(title, start, t("console-save"),
    (charter) => perform({ command: "setCharter", charter }, { done: t("console-saved") }));
}

/**
 * @param {string} title
 * @param {Charter} start
 * @param {string} verb
 * @param {(charter: Charter) => Promise<boolean>} use
 * @param {import("./view.js").View} [band]
 */
function openForm(title, start, verb, use, band) {
  /** @param {Record<string, string>} fields */
  async function submit(fields) {
    const charter = await attempt("charter", { action: "checkCharter", charter: withFields(start, fields) });
    return Boolean(charter) && use(charter);
  }
  tell("charter", "plain", null);
  openSheet(title, () => sheetForm(submit, band, fieldsOf(start), outcome("charter"), submitButton(verb)));
}

/** @param {Charter} charter */
function fieldsOf({ band, purpose, language, host, rules = [], topics = [], members = [], limits, safety }) {
  /** @type {(name: string, items: string[]) => import("./view.js").View} */
  const lines = (name, items) =>
    h("textarea", { name, rows: 3, value: items.join("\n"), "data-draft": `charter ${band} ${name}` });
  /** @type {(name: string, value: number | undefined, min: number) => import("./view.js").View} */
  const number = (name, value, min) => h("input", { name, type: "number", min, step: "any", value });
  const eachOnALine = t("console-charter-one-a-line");
  /** @type {[string, string][]} */
  const hosts = [
    ["policy", t("console-charter-host-policy")],
    ["systemVoice", t("console-charter-host-voice")],
    ["operator", t("console-charter-host-operator")],
  ];
  if (host.seat) hosts.push(["agentParticipant", host.seat]);
  return [
    field(t("console-charter-purpose"), h("input", { name: "purpose", value: purpose })),
    field(t("console-charter-language"), select({ name: "language", value: language ?? "" },
      [["", t("console-automatic")], ["ja", "日本語"], ["en", "English"]])),
    field(t("console-charter-host"), select({ name: "host", value: host.type }, hosts)),
    field(t("console-charter-rules"), lines("rules", rules), eachOnALine),
    field(t("console-charter-topics"), lines("topics", topics.map(titleOf)), eachOnALine),
    field(t("console-charter-seats"), lines("seats", members.map((/** @type {any} */ seat) => seat.name)),
      t("console-charter-seats-hint")),
    members.map((/** @type {any} */ { name, brief }) =>
      field(t("console-charter-brief", { name }), lines(`brief ${name}`, [brief ?? ""]))),
    field(t("console-charter-robot-turns"), number("robotTurns", limits.robot_turns, 0),
      t("console-charter-robot-turns-hint")),
    field(t("console-charter-rest"), number("rest", limits.rest_ms && limits.rest_ms / 1000, 0.1),
      t("console-charter-rest-hint")),
    field(t("console-charter-blocked"), lines("blocked", safety?.blocked ?? []), eachOnALine),
  ];
}

/** @param {string | {title: string}} topic */
function titleOf(topic) {
  return typeof topic === "string" ? topic : topic.title;
}

/**
 * @param {Charter} start
 * @param {Record<string, string>} fields
 * @returns {Charter}
 */
function withFields(start, fields) {
  const lines = (/** @type {string} */ text) => text.split(/\r?\n/).map((line) => line.trim()).filter(Boolean);
  /** @param {string} name */
  function seat(name) {
    const known = start.members?.find((/** @type {any} */ it) => it.name === name);
    return { ...known, name, brief: fields[`brief ${name}`]?.replaceAll("\r\n", "\n") || undefined };
  }
  const topic = (/** @type {string} */ title) =>
    start.topics?.find((/** @type {any} */ it) => titleOf(it) === title) ?? title;
  return {
    ...start,
    band: fields.band?.normalize("NFKC").trim() ?? start.band,
    purpose: fields.purpose.trim() || undefined,
    language: fields.language || undefined,
    host: fields.host === start.host.type ? start.host : { type: fields.host },
    rules: lines(fields.rules),
    topics: lines(fields.topics).map(topic),
    members: lines(fields.seats).map(seat),
    limits: {
      ...start.limits,
      robot_turns: fields.robotTurns ? Number(fields.robotTurns) : undefined,
      rest_ms: fields.rest ? Math.round(Number(fields.rest) * 1000) : undefined,
    },
    safety: { ...start.safety, blocked: lines(fields.blocked) },
  };
}

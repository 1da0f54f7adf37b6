// Saves a conversation's whole record as a file.

import { element } from "../shared/dom.js";
import { lookUp } from "./commands.js";
import { checkbox, field, note, select, submitButton } from "./controls.js";
import { entriesOf } from "./entries.js";
import { openSheet, sheetForm } from "./sheet.js";
import { clock, day, dotted, names, t } from "./words.js";

/** @import {Conversation, LogRecord, Status} from "./types.js" */
/**
 * @typedef {{venue: string, conversation: string, purpose: string | null, exportedAt: string, privateLeftOut: number,
 *   records: LogRecord[]}} Transcript
 */

const KEEP_FILE_MS = 60_000;

/**
 * @param {Status} status
 * @param {Conversation} talk
 */
export function exportTranscript({ venue }, { id, purpose }) {
  /** @param {Record<string, string>} fields */
  async function save({ format, withPrivate }) {
    const all = await readWhole(id);
    if (!all) return false;
    const records = all.filter((record) => withPrivate || record.kind !== "event" || !record.event.private);
    const now = Date.now();
    const about = { venue, conversation: id, purpose, exportedAt: new Date(now).toISOString() };
    const transcript = { ...about, privateLeftOut: all.length - records.length, records };
    const name = `${id}-${day(now)}-${clock(now).replaceAll(":", "")}.${format}`;
    if (format === "json") download(name, "application/json", `${JSON.stringify(transcript, null, 2)}\n`);
    else download(name, "text/plain;charset=utf-8", asText(transcript));
    return true;
  }
  openSheet(t("console-transcript-title", { id }), () =>
    sheetForm(save,
      field(t("console-format"), select({ name: "format" }, [
        ["txt", t("console-text-for-reading")],
        ["json", t("console-format-json")],
      ])),
      checkbox("withPrivate", t("console-include-private")),
      note(t("console-transcript-hint")),
      submitButton(t("console-download"))));
}

/** @param {string} conversation */
async function readWhole(conversation) {
  /** @type {LogRecord[]} */
  const records = [];
  for (;;) {
    const page = await lookUp({ query: "log", conversation, after: records.at(-1)?.number ?? 0 });
    if (!page) return null;
    if (page.records.length === 0) return records;
    records.push(...page.records);
  }
}

/** @param {Transcript} transcript */
function asText({ venue, conversation, purpose, privateLeftOut, records }) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const lines = [dotted(conversation, purpose), t("console-transcript-heading", { venue, zone })];
  if (privateLeftOut) lines.push(t("console-private-left-out", { count: privateLeftOut }));
  let today = "";
  for (const entry of entriesOf(records)) {
    const { unixMs, speaker, targets = [], text, reason, remarks } = entry;
    if (day(unixMs) !== today) lines.push("", (today = day(unixMs)));
    const who = speaker && [speaker.name, entry.venue && `(${entry.venue})`, targets.length && `→ ${names(targets)}`];
    const notes = dotted(remarks, reason);
    const lead = who ? `${who.filter(Boolean).join(" ")}:` : "--";
    lines.push(`${clock(unixMs)} ${lead} ${text}${notes && `  [${notes}]`}`);
  }
  // Indented, a line's second row cannot pass for somebody else's line. Control codes would act on a terminal.
  const tidy = (/** @type {string} */ line) =>
    line.split(/\r\n|[\n\r\u2028\u2029]/).map((row) => row.replace(/\p{Cc}/gu, " ")).join("\n         ");
  return `${lines.map(tidy).join("\n")}\n`;
}

/**
 * @param {string} name
 * @param {string} type
 * @param {string} content
 */
function download(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
}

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
  openSheet(t(`Transcript of ${id}`, `${id} の記録を書き出す`), () =>
    sheetForm(save,
      field(t("Format", "形式"), select({ name: "format" }, [
        ["txt", t("Text, for reading", "テキスト（読む用）")],
        ["json", t("JSON, with every field", "JSON（すべての項目）")],
      ])),
      checkbox("withPrivate", t("Include private messages", "非公開のメッセージも含める")),
      note(t(
        "It holds the whole record. Of a deleted line only the speaker and the time remain.",
        "記録の全体を書き出します。削除された発言は、話し手と時刻だけが残ります。",
      )),
      submitButton(t("Download", "ダウンロード"))));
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
  const lines = [
    dotted(conversation, purpose),
    t(`Venue: ${venue}. Times are ${zone}.`, `会場: ${venue}、時刻: ${zone}`),
  ];
  if (privateLeftOut) {
    lines.push(t(`Private messages left out: ${privateLeftOut}`, `非公開のメッセージ ${privateLeftOut}件は含みません`));
  }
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

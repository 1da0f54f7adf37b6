// Picks a line from a script, to fit the last line and the topic.

import { languageOf } from "../../shared/language.js";
import { ENGLISH } from "./english.js";
import { JAPANESE } from "./japanese.js";

/** @import { Language } from "../../shared/language.js" */
/** @import { Emotion, Participant } from "../frames.js" */
/** @import { Script, ScriptLine, Theme } from "./script.js" */

/**
 * @typedef {object} Situation
 * @property {string} name Its own.
 * @property {Language} language Counts only while there is no line and no topic to go by.
 * @property {string | null} topic
 * @property {{speaker: Participant, text: string} | null} heard The line to answer.
 * @property {Participant[]} others The agents that it could ask something.
 */

/** @typedef {{content: string, emotion: Emotion, targets?: string[]}} Remark */

const ASKING_CHANCE = 0.35;
/** Keeps a line within the charters' usual `max_chars`. */
const LONGEST_QUOTED_TOPIC = 40;
const LONGEST_REMARK = 120;

export class SmallTalk {
  /** @type {Map<unknown, number>} When each line, question and theme was last used. */
  #pickedAt = new Map();
  #picks = 0;
  #hasSpoken = false;
  /** @type {Theme | undefined} */
  #lastTheme;

  /** Tells it that a line was really said: a cancelled introduction is made again. */
  spoke() {
    this.#hasSpoken = true;
  }

  /**
   * Other phones have the same script, and a line that one of them has said is used up for all.
   * @param {string} text
   */
  overhear(text) {
    const { introductions, courtesies, themes, shrugs, onAnyTopic, turnings } = scriptFor(languageOf(text));
    const lists = [introductions, shrugs, onAnyTopic, ...[...courtesies, ...themes].map(({ lines }) => lines)];
    const isIn = (/** @type {string} */ template) => template.split(/\{\w+\}/).every((part) => text.includes(part));
    const used = [
      ...lists.flat().filter(([, template]) => isIn(template)),
      ...themes.filter(({ lines }) => lines.some(([, template]) => isIn(template))),
      ...[...themes.flatMap(({ questions }) => questions), ...turnings].filter(isIn),
    ];
    for (const choice of used) this.#markUsed(choice);
  }

  /**
   * @param {Situation} situation
   * @returns {Remark}
   */
  answer(situation) {
    const { name, topic, heard, others } = situation;
    const sample = heard?.text ?? topic;
    const language = sample && /\p{L}/u.test(sample) ? languageOf(sample) : situation.language;
    const script = scriptFor(language);
    const { line, lead, theme } = this.#choose(script, situation);
    this.#lastTheme = theme;

    const values = { me: name, you: heard?.speaker.name ?? "", topic: topic ?? "" };
    const remark = { emotion: line[0], content: fill(lead ? lead + script.space + line[1] : line[1], values) };
    // A person should hear their answer, and not a question to somebody else.
    const mayAsk = others.length > 0 && heard?.speaker.kind !== "person";
    if (!theme || !mayAsk || !this.#hasNew(theme.lines) || Math.random() >= ASKING_CHANCE) return remark;
    const other = others[Math.floor(Math.random() * others.length)];
    const question = fill(script.address, { you: other.name, question: this.#pick(theme.questions) });
    const content = remark.content + script.space + question;
    return content.length > LONGEST_REMARK ? remark : { ...remark, content, targets: [other.id] };
  }

  /**
   * @param {Script} script
   * @param {Situation} situation
   * @returns {{line: ScriptLine, lead?: string, theme?: Theme}}
   */
  #choose(script, { name, topic, heard }) {
    // Its own name is no cue, and would hide one that must begin the line.
    const text = (heard?.text ?? "").replace(name, "").replace(/^(ちゃん|くん|さん)?[\s@,、]*/, "").trim();
    const isPerson = heard?.speaker.kind === "person";
    const isAsked = script.question.test(text);
    // In "I like rain. What's your dream?" it is the last sentence that wants an answer.
    const lastSentence = text.match(/[^.!?。！？]+[.!?。！？]*$/)?.[0] ?? "";
    const heardTheme = themeOf(script, lastSentence) ?? themeOf(script, text);
    // Two ghosts that returned each other's greetings would never stop.
    const courtesy = (isPerson || isAsked) && script.courtesies.find(({ cue }) => cue.test(text));

    if (courtesy) return { line: this.#pick(courtesy.lines) };
    if (heardTheme && (isPerson || isAsked)) return { line: this.#pick(heardTheme.lines) };
    if (isAsked && isPerson) return { line: this.#pick(script.shrugs) };
    if (!this.#hasSpoken) return { line: this.#pick(script.introductions) };

    const agreement = heard?.speaker.kind === "host" || !heard || isAsked ? undefined : this.#pick(script.agreements);
    const topicTheme = themeOf(script, topic ?? "");
    const theme = [heardTheme !== this.#lastTheme && heardTheme, topicTheme].find(
      (candidate) => candidate && this.#hasNew(candidate.lines),
    );
    if (theme) return { line: this.#pick(theme.lines), lead: agreement, theme };
    if (topic && !topicTheme && topic.length <= LONGEST_QUOTED_TOPIC && !this.#pickedAt.has(topic)) {
      this.#markUsed(topic);
      return { line: this.#pick(script.onAnyTopic) };
    }
    const next = this.#pick(script.themes);
    return { line: this.#pick(next.lines), lead: this.#pick(script.turnings), theme: next };
  }

  /** @param {ScriptLine[]} lines */
  #hasNew(lines) {
    return lines.some((line) => !this.#pickedAt.has(line));
  }

  /**
   * One of those that have waited longest, so that nothing comes twice before all have come once.
   * @template T
   * @param {T[]} choices
   * @returns {T}
   */
  #pick(choices) {
    const pickedAt = (/** @type {T} */ choice) => this.#pickedAt.get(choice) ?? 0;
    const oldest = Math.min(...choices.map(pickedAt));
    const due = choices.filter((choice) => pickedAt(choice) === oldest);
    const choice = due[Math.floor(Math.random() * due.length)];
    this.#markUsed(choice);
    return choice;
  }

  /** @param {unknown} choice */
  #markUsed(choice) {
    this.#pickedAt.set(choice, ++this.#picks);
  }
}

/** @param {Language} language */
function scriptFor(language) {
  return language === "ja" ? JAPANESE : ENGLISH;
}

/**
 * @param {Script} script
 * @param {string} text
 */
function themeOf(script, text) {
  return script.themes.find(({ cue }) => cue.test(text));
}

/**
 * @param {string} template
 * @param {Record<string, string>} values
 */
function fill(template, values) {
  return template.replace(/\{(\w+)\}/g, (_, key) => values[key]);
}

// The shape of a ghost's script. In a line, {me} is its own name, {you} another's, and {topic} the topic.

/** @typedef {[emotion: import("../frames.js").Emotion, text: string]} ScriptLine */

/**
 * @typedef {object} Theme
 * @property {RegExp} cue Finds the theme in a line or a topic.
 * @property {ScriptLine[]} lines Each is both an answer and a remark.
 * @property {string[]} questions Each matches `cue`, so that another scripted ghost can answer it.
 */

/**
 * @typedef {object} Script
 * @property {RegExp} question Tells a question from a remark.
 * @property {string} space What stands between two sentences.
 * @property {string} address Puts {you} to a {question}.
 * @property {ScriptLine[]} introductions
 * @property {{cue: RegExp, lines: ScriptLine[]}[]} courtesies Replies that make sense only straight after their cue.
 * @property {Theme[]} themes The first that matches wins, so narrow ones come first.
 * @property {ScriptLine[]} shrugs For a question that the script has no answer to.
 * @property {ScriptLine[]} onAnyTopic For a topic that is none of the themes.
 * @property {string[]} agreements
 * @property {string[]} turnings Lead to another theme.
 */

export {};

// Turns the ids of the Fluent catalogue into words. The gateway serves each page's messages at words/PAGE.js.

/** @import { Language } from "./language.js" */
/** @typedef {Record<Language, Record<string, string>>} Catalogue By id. Each variable stands as `{name}`. */

/**
 * Makes a page's `t`. Write each id as a string literal, since the catalogue's test looks for them in the source.
 * An id that the catalogue lacks, or a variable that is given no value, is shown as it is.
 * @param {Catalogue} catalogue
 * @param {() => Language} language
 * @returns {(id: string, values?: Record<string, string | number | null>) => string}
 */
export function translator(catalogue, language) {
  // In one pass, so that braces in a name or a line stay text.
  return (id, values = {}) =>
    (catalogue[language()][id] ?? id).replace(/\{(\w+)\}/g, (variable, name) => String(values[name] ?? variable));
}

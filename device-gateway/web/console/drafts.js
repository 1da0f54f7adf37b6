// Keeps what is typed into a field with `data-draft` across a reload of this tab. No secret's field has that.

/** @type {WeakMap<Element, string>} The draft that each field has been given. */
const restored = new WeakMap();
/** @type {Map<string, string | null>} For a browser that allows no storage. */
const unstored = new Map();

/** @param {string} name */
export function recallDraft(name) {
  if (unstored.has(name)) return unstored.get(name) ?? null;
  try {
    return sessionStorage.getItem(`stackchan.draft.${name}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string | null} text `null` forgets it.
 */
export function saveDraft(name, text) {
  try {
    if (text === null) sessionStorage.removeItem(`stackchan.draft.${name}`);
    else sessionStorage.setItem(`stackchan.draft.${name}`, text);
    unstored.delete(name);
  } catch {
    unstored.set(name, text);
  }
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
export function keepDraft({ dataset, value }) {
  if (dataset.draft) saveDraft(dataset.draft, value);
}

/** Call it after drawing. */
export function restoreDrafts() {
  for (const { field, name } of fieldsIn(document)) {
    if (restored.get(field) !== name) field.value = recallDraft(name) ?? field.value;
    restored.set(field, name);
  }
}

/** @param {ParentNode | null} within */
export function dropDrafts(within) {
  for (const { name } of within ? fieldsIn(within) : []) saveDraft(name, null);
}

/** @param {ParentNode} within */
function fieldsIn(within) {
  const fields = /** @type {HTMLInputElement[]} */ ([...within.querySelectorAll("[data-draft]")]);
  return fields.map((field) => ({ field, name: field.dataset.draft ?? "" }));
}

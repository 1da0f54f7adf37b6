/**
 * What a listening robot serves at `/`. The phone-host page is too large for a MOD, so the phone keeps it, and this
 * runs it on the robot's plain-http origin, from where a browser may open `ws://` on the LAN.
 *
 * The mark is in two pieces, so that a saved copy of this page does not pass for that one. The script is one block,
 * since the page that it writes shares its global scope.
 */
export const LOADER_PAGE = `<!doctype html>
<html lang="ja"><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<link rel="icon" href="data:,"><title>Stack-chan</title>
<style>:root{color-scheme:light dark}body{font:18px/1.6 sans-serif;max-width:28em;margin:auto;padding:1em}
input,::file-selector-button{font:inherit;max-width:100%;min-height:44px}</style>
<main hidden><h1>Stack-chan</h1>
<label for="file"><p>stackchan-host.html を選んでください。次回からは自動で開きます。</p>
<p lang="en">Choose the file stackchan-host.html. From then on it opens by itself.</p></label>
<input id="file" type="file" accept=".html,text/html">
<div role="alert"><p id="wrong" hidden>stackchan-host.html として読めません。<br>
<span lang="en">That file cannot be read as stackchan-host.html.</span></p></div></main>
<script>{
const find = (selector) => document.querySelector(selector);
const isHost = (text) => typeof text == "string" && text.includes("<meta " + 'name="stackchan-host"');
const stored = (mode, use) => new Promise((resolve, reject) => {
  const opening = indexedDB.open("stackchan-loader");
  opening.onupgradeneeded = () => opening.result.createObjectStore("pages");
  opening.onerror = reject;
  opening.onsuccess = () => resolve(opening.result);
}).then((db) => new Promise((resolve, reject) => {
  const change = db.transaction("pages", mode);
  const request = use(change.objectStore("pages"));
  change.oncomplete = () => resolve(request.result);
  change.onabort = reject;
  db.close();
})).catch(() => {});
const run = (text) => {
  window.stackchanRobot = location.host;
  document.open();
  document.write(text);
  document.close();
};
const again = new URLSearchParams(location.search).has("new");
find("#file").onchange = async ({ target }) => {
  if (!target.files[0]) return;
  const text = await target.files[0].text().catch(() => {});
  target.value = "";
  if (!isHost(text)) return find("#wrong").hidden = false;
  await stored("readwrite", (pages) => pages.put(text, "host"));
  if (again) history.replaceState(null, "", "/" + location.hash);
  run(text);
};
const ask = () => find("main").hidden = false;
if (again) ask();
else stored("readonly", (pages) => pages.get("host")).then((text) => isHost(text) ? run(text) : ask());
}</script>
`;

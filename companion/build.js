// Puts the core, the script and the style into one page, and notes what it was made from.
// scripts/build-phone-host runs it, in the repository's root: node companion/build.js CORE.wasm

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { relative } from "node:path";
import { gzipSync } from "node:zlib";

const { buildSync } = createRequire(new URL("../tests/clients/", import.meta.url))("esbuild");

const TEMPLATE = "companion/web/host/index.html";
/** Of the catalogue, the files whose words the page can show. The core holds the others too, and never reads them. */
const WORDS = /^protocol\/locales\/\w+\/(page-host|host|refusals|gateway)\.ftl$/;

/** @param {string} entry */
function bundle(entry) {
  const options = { bundle: true, minify: true, write: false, metafile: true, charset: "utf8", target: "safari16" };
  const { outputFiles, metafile } = buildSync({ entryPoints: [`companion/web/host/${entry}`], ...options });
  return { text: outputFiles[0].text, sources: Object.keys(metafile.inputs) };
}

/**
 * @param {string | Buffer} content
 * @param {"hex" | "base64"} encoding
 */
function sha256(content, encoding) {
  return createHash("sha256").update(content).digest(encoding);
}

const wasm = process.argv[2];
const script = bundle("main.js");
const style = bundle("page.css");
/** @type {Record<string, string>} */
const parts = {
  CORE: gzipSync(readFileSync(wasm), { level: 9 }).toString("base64"),
  SCRIPT: script.text,
  STYLE: style.text,
  POLICY:
    `default-src 'none'; script-src 'sha256-${sha256(script.text, "base64")}' 'wasm-unsafe-eval'; ` +
    `style-src 'sha256-${sha256(style.text, "base64")}'; img-src data:; connect-src ws: wss:; base-uri 'none'; form-action 'none'`,
};
const page = readFileSync(TEMPLATE, "utf8").replace(/@([A-Z]+)@/g, (_, name) => parts[name]);
writeFileSync("companion/stackchan-host.html", page);

// Cargo lists what the module was made from in a file beside it.
const listed = readFileSync(wasm.replace(/\.wasm$/, ".d"), "utf8").trim().split(/(?<!\\) /).slice(1);
const ofCore = listed.map((path) => relative(".", path.replaceAll("\\ ", " ")));
const own = ofCore.filter((path) => /^\w+\/src\//.test(path) || WORDS.test(path));
const sources = [...new Set([...own, ...script.sources, ...style.sources, TEMPLATE])].sort();
writeFileSync("companion/sources.sha256", sources.map((path) => `${sha256(readFileSync(path), "hex")}  ${path}\n`).join(""));
console.log(`companion/stackchan-host.html has ${Buffer.byteLength(page)} bytes, and ${gzipSync(page).length} compressed`);

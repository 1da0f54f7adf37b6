// Bundles Element Web's interface from its sources, which are made for webpack.
//
//     node build.js FOLDER

import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import esbuild from "esbuild";
import postcss from "postcss";
import easings from "postcss-easings";
import hexrgba from "postcss-hexrgba";
import atImport from "postcss-import";
import mixins from "postcss-mixins";
import nested from "postcss-nested";
import scss from "postcss-scss";
import variables from "postcss-simple-vars";

const here = dirname(fileURLToPath(import.meta.url));
const sdk = join(here, "node_modules/matrix-react-sdk");
const out = resolve(process.argv[2]);
const AS_FILES = Object.fromEntries(
  [".png", ".jpg", ".gif", ".ico", ".woff", ".woff2", ".ttf", ".wasm"].map((ending) => [ending, "file"]),
);
const WORKERS = ["blurhash", "indexeddb", "playback"];

function copyFiles() {
  mkdirSync(join(out, "i18n"), { recursive: true });
  const languages = { en: "en_EN.json", ja: "ja.json" };
  for (const file of Object.values(languages)) cpSync(join(sdk, "src/i18n/strings", file), join(out, "i18n", file));
  writeFileSync(join(out, "i18n/languages.json"), JSON.stringify(languages));
  cpSync(join(sdk, "res/media"), join(out, "media"), { recursive: true });
  cpSync(join(here, "node_modules/opus-recorder/dist"), join(out, "opus"), { recursive: true });
  cpSync(join(here, "page/index.html"), join(out, "index.html"));
}

/** Element imports an SVG both as an address and as a component. */
function svgModule(path) {
  const svg = readFileSync(path, "utf8");
  const [, head = "", inside = ""] = svg.match(/<svg([^>]*)>([\s\S]*)<\/svg>/) ?? [];
  const pairs = [...head.matchAll(/\b(width|height|viewBox|fill)="([^"]*)"/g)].map(([, name, value]) => [name, value]);
  const properties = { ...Object.fromEntries(pairs), dangerouslySetInnerHTML: { __html: inside } };
  return `
    import React from "react";
    export default "data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}";
    export const Icon = React.forwardRef((given, ref) =>
      React.createElement("svg", { ...${JSON.stringify(properties)}, ...given, ref }));`;
}

const asWebpackWould = {
  name: "element",
  setup(build) {
    const asAddress = (filter, address) =>
      build.onResolve({ filter }, ({ path }) => ({ path: address(path), namespace: "address" }));
    asAddress(/^\$webapp\//, (path) => path.replace("$webapp/", ""));
    asAddress(/^opus-recorder\/dist\/\w+Worker\.min\./, (path) => `opus/${basename(path)}`);
    asAddress(/^\.\/RecorderWorklet$/, () => "RecorderWorklet.js");
    // Only the export of a chat uses these.
    asAddress(/^!!raw-loader!/, () => "unused");
    build.onLoad({ filter: /./, namespace: "address" }, ({ path }) => ({ contents: path, loader: "text" }));

    build.onResolve({ filter: /^(fs|path|crypto|net|tls|node:.*)$/ }, ({ path }) => ({ path, namespace: "node" }));
    build.onLoad({ filter: /./, namespace: "node" }, () => ({ contents: "module.exports = {}" }));

    // Element imports the SDK's sources, and a second copy from lib/ would have classes of its own.
    build.onResolve({ filter: /^matrix-js-sdk(\/lib\/.*)?$/ }, ({ path, kind }) => {
      const source = path === "matrix-js-sdk" ? "matrix-js-sdk/src/matrix" : path.replace("/lib/", "/src/");
      return build.resolve(source, { kind, resolveDir: sdk });
    });
    build.onLoad({ filter: /workers\/\w+WorkerFactory\.ts$/ }, ({ path }) => ({
      contents: `export default (options) => new Worker("${basename(path, "WorkerFactory.ts")}.worker.js", options)`,
    }));
    build.onLoad({ filter: /\.svg$/ }, ({ path }) => ({ contents: svgModule(path), resolveDir: sdk }));
  },
};

function bundleScripts() {
  return esbuild.build({
    entryPoints: {
      boot: join(here, "page/boot.js"),
      RecorderWorklet: join(sdk, "src/audio/RecorderWorklet.ts"),
      ...Object.fromEntries(WORKERS.map((name) => [`${name}.worker`, join(sdk, `src/workers/${name}.worker.ts`)])),
    },
    outdir: out,
    bundle: true,
    target: "es2022",
    plugins: [asWebpackWould],
    loader: AS_FILES,
    inject: [join(here, "page/node-globals.js")],
    define: { global: "globalThis", "process.env.NODE_ENV": '"production"' },
    tsconfigRaw: { compilerOptions: { useDefineForClassFields: false, experimentalDecorators: true, jsx: "react" } },
    logLevel: "error",
  });
}

async function bundleStyles() {
  const from = join(sdk, "res/themes/light/css/light.pcss");
  const steps = [atImport({ filter: (path) => path.endsWith(".pcss") }), mixins, variables, nested, easings, hexrgba];
  const { root } = await postcss(steps).process(readFileSync(from), { from, parser: scss });
  // Plain CSS takes imports only at its start.
  const imports = [];
  root.walkAtRules("import", (rule) => void imports.push(`${rule.remove()};`));
  await esbuild.build({
    stdin: { contents: `${imports.join("\n")}\n${root}`, loader: "css", resolveDir: dirname(from) },
    outfile: join(out, "light.css"),
    bundle: true,
    loader: { ...AS_FILES, ".svg": "dataurl" },
    logLevel: "error",
  });
}

await Promise.all([bundleScripts(), bundleStyles()]);
// Last, since index.html marks a finished build.
copyFiles();

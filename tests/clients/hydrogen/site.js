import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

const INDEX = `<!doctype html>
<html lang="ja">
<meta charset="utf-8">
<title>Hydrogen</title>
<link rel="stylesheet" href="theme-element-light.css">
<style>body { margin: 0 } .RoomView { height: 100vh }</style>
<body class="hydrogen"><script type="module" src="page.js"></script></body>
</html>`;

const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** @param {string} specifier */
const locate = (specifier) => fileURLToPath(import.meta.resolve(specifier));

async function bundle() {
  const { outputFiles } = await build({
    entryPoints: [locate("./page.js")],
    bundle: true,
    format: "esm",
    // Olm asks for these only under Node.
    external: ["fs", "path", "crypto"],
    write: false,
    logLevel: "silent",
  });
  return outputFiles[0].contents;
}

/**
 * Serves Hydrogen on loopback until the process ends.
 * @returns {Promise<string>} Its origin.
 */
export async function serve() {
  const files = new Map([
    ["/index.html", INDEX],
    ["/page.js", await bundle()],
    ["/olm.js", await readFile(locate("@matrix-org/olm/olm.js"))],
    ["/olm.wasm", await readFile(locate("@matrix-org/olm/olm.wasm"))],
  ]);
  const assets = dirname(locate("hydrogen-view-sdk/style.css"));
  for (const name of await readdir(assets)) files.set(`/${name}`, await readFile(join(assets, name)));

  const server = createServer((request, response) => {
    const [path] = request.url.split("?");
    response.writeHead(files.has(path) ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" });
    response.end(files.get(path));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

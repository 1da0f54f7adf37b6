import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium } from "playwright-core";

import { PATIENCE_MS } from "../until.js";

// The first is Chromium without its windows and menus, which take as much processor time as our pages do.
const BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];

function findChromium() {
  const { CHROMIUM, PATH = "" } = process.env;
  const names = CHROMIUM ? [CHROMIUM] : BROWSERS;
  const places = (name) => (name.includes("/") ? [name] : PATH.split(delimiter).map((folder) => join(folder, name)));
  const found = names.flatMap(places).find((path) => existsSync(path));
  if (!found) throw new Error(`found no ${names.join(" or ")}; install Chromium, or name it in CHROMIUM`);
  return found;
}

/**
 * Starts a Chromium that can resolve no hosts but those of `urls`.
 * @param {string[]} urls
 * @param {string[]} moreArguments
 */
export function launch(urls, moreArguments = []) {
  const exceptions = urls.map((url) => `EXCLUDE ${new URL(url).hostname}`);
  return chromium.launch({
    executablePath: findChromium(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--no-proxy-server",
      `--host-resolver-rules=MAP * ~NOTFOUND, ${exceptions.join(", ")}`,
      ...moreArguments,
    ],
  });
}

/**
 * @param {import("playwright-core").Browser} browser
 * @param {string} site Where Hydrogen is served.
 * @param {string} homeserver
 */
export async function openPage(browser, site, homeserver) {
  const page = await browser.newPage({ viewport: { width: 900, height: 800 } });
  page.setDefaultTimeout(PATIENCE_MS);

  // An <img> sends no token. Deployed, Hydrogen has a service worker add it; here the route does.
  let token;
  await page.exposeFunction("useToken", (accessToken) => void (token = accessToken));
  await page.route(`${homeserver}/_matrix/client/v1/media/**`, (route) =>
    route.continue({ headers: { ...route.request().headers(), authorization: `Bearer ${token}` } }),
  );

  await page.goto(`${site}/index.html`);
  return page;
}

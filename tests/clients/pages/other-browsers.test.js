// The pages in Debian's Firefox and WebKit, which Playwright cannot drive. scripts/try-release runs this.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { test } from "node:test";

import { connectRobot, freePort, startVenue, until } from "./rig.js";

const ENTER = "\uE007";
const BROWSERS = {
  Firefox: { driver: "geckodriver", capabilities: { "moz:firefoxOptions": { args: ["-headless"] } } },
  WebKit: { driver: "WebKitWebDriver", capabilities: {} },
};

/** As much of WebDriver as this needs. Elements are named by XPath. */
async function drive(t, { driver, capabilities }) {
  const port = await freePort();
  const child = spawn(driver, [`--port=${port}`], { stdio: "ignore" });
  let base = `http://127.0.0.1:${port}`;
  async function call(path, body, method = body ? "POST" : "GET") {
    const headers = { "content-type": "application/json" };
    const response = await fetch(base + path, { method, headers, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.message}`);
    return value;
  }
  t.after(() => call("", undefined, "DELETE").finally(() => child.kill()));
  await until(driver, () => call("/status").catch(() => null));
  const session = await call("/session", { capabilities: { alwaysMatch: { acceptInsecureCerts: true, ...capabilities } } });
  t.diagnostic(`${session.capabilities.browserName} ${session.capabilities.browserVersion}`);
  base += `/session/${session.sessionId}`;
  await call("/window/rect", { width: 1366, height: 900 });

  /** Tries until the element is there, and takes the action. */
  const act = (xpath, action, body) =>
    until(`${action} on ${xpath}`, async () => {
      const found = await call("/element", { using: "xpath", value: xpath }).catch(() => null);
      return found && call(`/element/${Object.values(found)[0]}/${action}`, body).then(() => true, () => false);
    });
  return {
    open: (url) => call("/url", { url }),
    async sees(words) {
      let shown = "";
      await until(() => `${words} in: ${shown}`, async () => {
        shown = await call("/execute/sync", { script: "return document.body.innerText", args: [] });
        return shown.includes(words);
      });
    },
    presses: (words) => act(`//button[starts-with(normalize-space(), "${words}")][not(ancestor::*[@inert])]`, "click", {}),
    types: (xpath, text) => act(xpath, "value", { text }),
    async screenshot(name) {
      if (process.env.SCREENSHOTS) await writeFile(`${process.env.SCREENSHOTS}/${name}.png`, await call("/screenshot"), "base64");
    },
  };
}

for (const [name, browser] of Object.entries(BROWSERS)) {
  test(`the set-up, the console, the stage and a visitor's page work in ${name}`, async (t) => {
    const venue = await startVenue();
    t.after(venue.stop);
    const user = await drive(t, browser);
    await user.open(venue.links.console);
    await user.types('//input[@id="venue-name"]', `2${ENTER}`);
    await user.sees("Saved");
    assert.match((await venue.status()).venue, /2/);
    await user.screenshot(`${name}-set-up`);
    await user.presses("More");
    await user.presses("HTTPS");
    await until("HTTPS", async () => (await venue.query({ query: "hearing" })).secureSite);
    await user.presses("Finish");

    let count = 0;
    await connectRobot(venue, { agentId: "midori", name: "Midori", answer: () => `みどりの答え ${++count}` });
    await user.open(venue.links.robot.replace("http:", "https:"));
    await user.presses("Ask");
    await user.types('//div[@class="line-box"]/input', `Who are you?${ENTER}`);
    await user.sees("みどりの答え");
    await user.screenshot(`${name}-phone`);

    await user.open(venue.links.stage);
    await user.sees("Midori");
    await venue.command({ command: "ask", text: "And the stage?" });
    await user.sees("みどりの答え 2");
    await user.screenshot(`${name}-stage`);
    await user.open(venue.links.console);
    await user.sees("And the stage?");
    await user.screenshot(`${name}-console`);
  });
}

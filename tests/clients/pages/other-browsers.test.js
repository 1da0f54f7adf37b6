// The pages in Debian's Firefox and WebKit, which Playwright cannot drive. scripts/try-release runs this.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { test } from "node:test";

import { Builder, By, Key } from "selenium-webdriver";

import { connectRobot, freePort, startVenue, until } from "./rig.js";

const BROWSERS = {
  Firefox: { driver: "geckodriver", capabilities: { browserName: "firefox", "moz:firefoxOptions": { args: ["-headless"] } } },
  WebKit: { driver: "WebKitWebDriver", capabilities: { browserName: "MiniBrowser" } },
};

/** Elements are named by XPath. */
async function drive(t, { driver, capabilities }) {
  const port = await freePort();
  const child = spawn(driver, [`--port=${port}`], { stdio: "ignore" });
  const server = `http://127.0.0.1:${port}`;
  let browser;
  t.after(() => Promise.resolve(browser?.quit()).finally(() => child.kill()));
  await until(driver, () => fetch(`${server}/status`).catch(() => null));
  // With a server named, Selenium looks for no driver to download.
  browser = await new Builder().usingServer(server).withCapabilities({ acceptInsecureCerts: true, ...capabilities }).build();
  const running = await browser.getCapabilities();
  t.diagnostic(`${running.getBrowserName()} ${running.getBrowserVersion()}`);
  await browser.manage().window().setRect({ width: 1366, height: 900 });

  /** Tries until the element is there, and takes the action. */
  const act = (xpath, action) => until(xpath, () => action(browser.findElement(By.xpath(xpath))).then(() => true, () => false));
  return {
    open: (url) => browser.get(url),
    async sees(words) {
      let shown = "";
      await until(() => `${words} in: ${shown}`, async () => {
        shown = await browser.executeScript("return document.body.innerText");
        return shown.includes(words);
      });
    },
    presses: (words) => act(`//button[starts-with(normalize-space(), "${words}")][not(ancestor::*[@inert])]`, (button) => button.click()),
    types: (xpath, text) => act(xpath, (input) => input.sendKeys(text)),
    async screenshot(name) {
      if (process.env.SCREENSHOTS) await writeFile(`${process.env.SCREENSHOTS}/${name}.png`, await browser.takeScreenshot(), "base64");
    },
  };
}

for (const [name, browser] of Object.entries(BROWSERS)) {
  test(`the set-up, the console, the stage and a visitor's page work in ${name}`, async (t) => {
    const venue = await startVenue();
    t.after(venue.stop);
    const user = await drive(t, browser);
    await user.open(venue.links.console);
    await user.types('//input[@id="venue-name"]', `2${Key.ENTER}`);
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
    await user.types('//div[@class="line-box"]/input', `Who are you?${Key.ENTER}`);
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

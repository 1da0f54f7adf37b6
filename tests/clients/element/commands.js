// What a test can have a person do in Element. `at` is a Playwright selector, of which the last match is meant.

import { until } from "../until.js";

export function commands(page) {
  const find = (at) => page.locator(at).last();
  return {
    open: ({ screen }) => page.evaluate((screen) => location.assign(`#/${screen}`), screen),
    click: ({ at }) => find(at).click(),
    /** A message that arrives meanwhile moves the one that is meant from under the pointer, so this tries again. */
    actOn: ({ at, button }) =>
      until(`the button ${button} of ${at}`, async () => {
        await find(at).hover();
        const clicked = find(at).getByRole("button", { name: button, exact: true }).click({ timeout: 3000 });
        return clicked.then(() => true).catch(() => false);
      }),
    /** A panel that has just opened may take the focus, or replace its composer, so this tries until Element sends. */
    say: ({ at, text }) =>
      until(`${text} to be sent from ${at}`, async () => {
        await find(at).click();
        if ((await find(at).textContent()) !== text) {
          await page.keyboard.press("Control+a");
          await page.keyboard.insertText(text);
          return false;
        }
        const sent = page.waitForRequest(/\/send\/m\.room\./, { timeout: 20_000 }).catch(() => null);
        await find(at).press("Enter");
        return (await sent) !== null;
      }),
    fill: ({ at, text }) => find(at).fill(text),
    type: ({ text }) => page.keyboard.insertText(text),
    press: ({ key }) => page.keyboard.press(key),
    upload: ({ at, file }) => find(at).setInputFiles(file),
    sees: ({ at }) => find(at).waitFor(),
    loses: ({ at }) => page.locator(at).first().waitFor({ state: "detached" }),
    texts: ({ at }) => page.locator(at).allTextContents(),
    seesInWidget: ({ at }) => page.frameLocator("iframe[title*='Stack-chan']").locator(at).last().waitFor(),
    notifications: () => page.evaluate(() => window.notifications),
    /** `script` is an expression, in which `client` is Element's own. For what no page shows, and to set a scene. */
    run: ({ script }) => page.evaluate(`(async (client) => ${script})(mxMatrixClientPeg.get())`),
    screenshot: ({ path }) => page.screenshot({ path }).then(() => null),
  };
}

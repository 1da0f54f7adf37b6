// What the tests of more than one page look for in it.

import assert from "node:assert/strict";

export const shows = (scope, text) => scope.getByText(text).first().waitFor();
export const hasFocus = (locator) => locator.evaluate((node) => node === document.activeElement);

/** Presses Tab at least once, so that a target which already has the focus must be reached again. */
export async function tabTo(page, target, mostPresses = 20) {
  for (let presses = 0; presses < mostPresses; presses++) {
    await page.keyboard.press("Tab");
    if (await hasFocus(target)) return;
  }
  assert.fail(`Tab never reaches ${target}`);
}

/** The QR code that an SVG path draws, as rows of 0 and 1 like the gateway's. */
export function drawnQr(path, side) {
  return path.evaluate((path, side) => {
    const range = [...Array(side).keys()];
    return range.map((y) => range.map((x) => Number(path.isPointInFill(new DOMPoint(x + 0.5, y + 0.5)))).join(""));
  }, side);
}

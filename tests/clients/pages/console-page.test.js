// The console as a page: outages, the keyboard, markup, languages and motion.

import assert from "node:assert/strict";
import { test } from "node:test";

import { amend, browser, button, card, join, openConsole, openVenue, press } from "./console-rig.js";
import { hasFocus, shows, tabTo } from "./looks.js";
import { PHONE, until } from "./rig.js";

const JAPANESE = /[\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Han}]/u;

test("with the gateway down it says so, keeps what was typed, and gets a failed stop through later", async () => {
  const venue = await openVenue();
  const page = await openConsole(venue, { viewport: PHONE });
  await page.getByLabel("Your line").fill("Half a tho");
  await venue.halt();
  await press(page, "Say");
  await shows(page.getByRole("alert"), "It may not have been done");
  await press(page, "Stop everything");
  await shows(page.getByRole("alert"), "The stop did NOT get through!");
  await shows(page.getByRole("alert"), "Reconnecting");

  await venue.restart();
  await shows(page, "The venue is silenced");
  assert.equal((await venue.status()).silenced, true);
  await page.getByText("Reconnecting").waitFor({ state: "detached" });
  await join(venue, "Ao");
  await shows(card(page, "Participants"), "Ao");
  assert.equal(await page.getByLabel("Your line").inputValue(), "Half a tho");
});

test("it is run by keyboard, and news takes neither focus nor caret", async () => {
  const venue = await openVenue();
  await join(venue, "Ao");
  const page = await openConsole(venue);
  await page.keyboard.press("Tab");
  assert.ok(await hasFocus(button(page, "Stop everything")));

  await tabTo(page, button(page, "Grants of Ao"), 30);
  await page.keyboard.press("Enter");
  await tabTo(page, page.getByRole("switch", { name: "May speak" }), 30);
  await page.keyboard.press("Space");
  await page.getByRole("switch", { name: "May speak", checked: false }).waitFor();
  await page.keyboard.press("Escape");
  assert.ok(await hasFocus(button(page, "Grants of Ao")));

  await tabTo(page, page.getByLabel("Your line"), 30);
  await page.keyboard.type("Hello all");
  for (let left = " all".length; left > 0; left--) await page.keyboard.press("ArrowLeft");
  const midori = await join(venue, "Midori");
  await midori.write({ act: "request", targets: ["ao"], content: "Tea?" });
  await card(page, "Open requests").waitFor();
  await page.keyboard.type(" to you\n");
  await midori.waitFor(({ event }) => event?.content === "Hello to you all");

  await page.keyboard.press("Alt+s");
  await until("silence", async () => (await venue.status()).silenced);
});

test("names and lines stay text, and a deleted line goes", async () => {
  const venue = await openVenue();
  const markup = "<img src=x onerror=alert(1)><b>";
  await join(venue, markup, { agentId: "ao" });
  await venue.control({ action: "topic", topic: `${markup}topic` });
  await venue.control({ action: "say", text: `${markup}line${"w".repeat(300)}` });
  const page = await openConsole(venue, { viewport: PHONE });
  await shows(card(page, "Now"), `${markup}topic`);
  for (const tab of ["Talk", "Robots", "Timeline"]) {
    await press(page, tab);
    await shows(page.locator(".panel:visible"), markup);
    assert.ok(await page.locator(".panel:visible").evaluate((panel) => panel.scrollWidth <= panel.clientWidth), tab);
  }
  await shows(page.locator(".said"), `${markup}line`);
  assert.equal(await page.locator("img, b").count(), 0);

  await amend(page, "log", ({ records }) => {
    for (const { event } of records) Object.assign(event ?? {}, { redacted: true, content: "" });
  });
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await shows(page.locator(".said"), "(deleted)");
});

test("it speaks the browser's language, and remembers the other once chosen", async () => {
  const venue = await openVenue();
  await join(venue, "Ao", { answer: () => "Hello." });
  await venue.control({ action: "next", agent: "ao" });
  const page = await openConsole(venue, { locale: "ja-JP" });
  await shows(page.locator(".entry"), "オペレーターか司会が指名したため");
  await button(page, "すべて止める").waitFor();
  assert.equal(await page.locator("html").getAttribute("lang"), "ja");
  for (const label of await page.locator(".panels :is(h2, .button, .toggle)").all()) {
    assert.match((await label.getAttribute("aria-label")) ?? (await label.textContent()), JAPANESE);
  }

  await press(page, "English");
  await button(page, "Stop everything").waitFor();
  await page.reload();
  await shows(page.locator(".entry"), "Was given the floor");
  assert.doesNotMatch(await page.locator(".panels").ariaSnapshot(), JAPANESE);
});

test("a message is filled in once, in the language of the moment", async () => {
  const page = await openConsole(await openVenue());
  const filled = await page.evaluate(async () => {
    const { translator } = await import("/web/shared/translator.js");
    let language = "en";
    const t = translator({ en: { gift: "{a} gives {b_2} to {a}" }, ja: { gift: "{b_2}を{a}へ" } }, () => language);
    const english = [
      t("gift", { a: "{b_2}", b_2: "{a}" }),
      t("gift", { a: "$& $1", b_2: 0 }),
      t("gift", { a: "" }),
      t("unknown"),
    ];
    language = "ja";
    return [...english, t("gift", { a: "アオ", b_2: 3 })];
  });
  assert.deepEqual(filled, [
    "{b_2} gives {a} to {b_2}",
    "$& $1 gives 0 to $& $1",
    " gives {b_2} to ",
    "unknown",
    "3をアオへ",
  ]);
});

test("nothing moves for one who asks for reduced motion", async () => {
  const venue = await openVenue();
  await join(venue, "Ao", { answer: () => "On and on and on. ".repeat(10), autoPlay: false });
  await venue.control({ action: "next", agent: "ao" });
  const page = await openConsole(venue, { reducedMotion: false });
  await shows(page, "Ao is speaking");
  const animations = () => page.evaluate(() => document.getAnimations().length);
  assert.ok((await animations()) > 0);
  await page.emulateMedia({ reducedMotion: "reduce" });
  assert.equal(await animations(), 0);
});

test("a visitor's robot has the colour that its phone shows, whatever its name", async () => {
  const venue = await openVenue();
  const phone = await browser.open(venue.links.robot, { viewport: PHONE });
  await phone.getByLabel("Its name").fill("Red");
  await phone.getByRole("button", { name: "Let it chat" }).click();
  await phone.locator(".head [data-presence=present]").waitFor();
  const avatar = card(await openConsole(venue), "Participants").locator(".avatar");
  const valueOf = ({ style }, name) => style.getPropertyValue(name);
  assert.equal(await avatar.evaluate(valueOf, "--colour"), await phone.locator(".head").evaluate(valueOf, "--case"));
});

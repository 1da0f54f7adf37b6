// Deleting lines from the console, and what it shows of lines that were deleted elsewhere.

import assert from "node:assert/strict";
import { test } from "node:test";

import { button, card, join, openConsole, openVenue, press, sheet, submit } from "./console-rig.js";
import { hasFocus, shows, tabTo } from "./looks.js";
import { PHONE, screenshot, until } from "./rig.js";

const deleteButton = (page, text) => page.locator(".entry", { hasText: text }).getByRole("button");
const say = (venue, name, text, conversation = "booth") => venue.control({ action: "say", name, text, conversation });
const isGone = (page, text) => until(`${text} to go`, async () => !(await page.content()).includes(text));

async function kept(venue, conversation = "booth") {
  const events = (await venue.records(conversation)).flatMap(({ event }) => event ?? []);
  return events.filter(({ redacted, notice }) => !redacted && !notice).map(({ content }) => content);
}

async function deleteElsewhere(venue, text) {
  const { number } = (await venue.records("booth")).find(({ event }) => event?.content === text);
  await venue.command({ command: "delete", conversation: "booth", line: number });
}

test("one line is deleted by keyboard, and only after a yes", async () => {
  const venue = await openVenue();
  for (const text of ["First", "My number is 555", "Last"]) await say(venue, "Hana", text);
  const page = await openConsole(venue);
  await tabTo(page, deleteButton(page, "Last"), 40);
  await page.keyboard.press("ArrowDown");
  await screenshot(page, "console-timeline");
  await page.keyboard.press("Enter");
  await shows(sheet(page), "My number is 555");
  await shows(sheet(page), "cannot be undone");
  await page.keyboard.press("Escape");
  assert.equal((await kept(venue)).length, 3);

  await page.keyboard.press("Enter");
  await tabTo(page, button(sheet(page), "Delete this line"));
  await page.keyboard.press("Enter");
  await sheet(page).waitFor({ state: "detached" });
  assert.equal(await page.getByRole("status").textContent(), "Deleted 1 line at this venue.");
  assert.doesNotMatch(await page.content(), /My number/);
  assert.deepEqual(await kept(venue), ["First", "Last"]);
  assert.ok(await hasFocus(deleteButton(page, "(deleted)")));
  await page.keyboard.press("Tab");
  assert.equal(await page.locator(".entries :focus").count(), 0);
});

test("on a phone a person's lines go by name, from one conversation or from all", async () => {
  const venue = await openVenue();
  await venue.command({ command: "createConversation", charter: "band: annex\nhost: { type: operator }\n" });
  await say(venue, "Hana", "Over there", "annex");
  await say(venue, "Hana", "One");
  await say(venue, "Taro", "Innocent");
  await say(venue, "Hana", "Two");
  const page = await openConsole(venue, { viewport: PHONE, hasTouch: true });
  await press(page, "Timeline");
  await deleteButton(page, "Two").tap();
  await press(page, "All lines of Hana in booth");
  await shows(sheet(page), "all who spoke as Hana");
  await screenshot(page, "console-delete-phone");
  await submit(page, "Delete all these lines");
  await shows(page.getByRole("status"), "Deleted 2 lines");
  assert.deepEqual([await kept(venue), await kept(venue, "annex")], [["Innocent"], ["Over there"]]);

  await deleteButton(page, "(deleted)").first().tap();
  await submit(page, "Delete all these lines");
  await shows(page.getByRole("status"), "No line was left to delete.");
  await deleteButton(page, "(deleted)").first().tap();
  await press(page, "All lines of Hana in every conversation");
  await submit(page, "Delete all these lines");
  assert.deepEqual([await kept(venue), await kept(venue, "annex")], [["Innocent"], []]);
});

test("a robot's lines go by its id, and leave those of a person with its name", async () => {
  const venue = await openVenue();
  await say(venue, "Ao", "A namesake");
  await join(venue, "Ao", { answer: () => "Beep" });
  await venue.control({ action: "next", agent: "ao" });
  const page = await openConsole(venue, { locale: "ja-JP" });
  await deleteButton(page, "Beep").click();
  await press(page, "booth でのAoの発言すべて");
  await screenshot(page, "console-delete-ja");
  await submit(page, "まとめて削除");
  await shows(page.getByRole("status"), "1件削除しました");
  assert.deepEqual(await kept(venue), ["A namesake"]);
});

test("a failure is shown, and a room is only said to have been asked", async () => {
  const venue = await openVenue();
  await say(venue, "Hana", "Oops");
  const page = await openConsole(venue);
  await deleteButton(page, "Oops").click();
  await venue.halt();
  await press(page, "Delete this line");
  await shows(page.getByRole("alert"), "It may not have been done");

  await venue.restart();
  // A room takes a homeserver.
  await page.route("**/api/v1/command", async (route) => {
    const answer = await (await route.fetch()).json();
    await route.fulfill({ json: { ...answer, askedRooms: true } });
  });
  await submit(page, "Delete this line");
  await shows(page.getByRole("status"), "Deleted 1 line at this venue. The room was asked to delete its copy.");
});

test("what is deleted elsewhere leaves the timeline, the requests and any open sheet", async () => {
  const venue = await openVenue();
  const ao = await join(venue, "Ao");
  await join(venue, "Midori");
  await ao.write({ act: "request", targets: ["midori"], content: "Secret plan", request: { kind: "shutdown" } });
  await ao.write({ act: "request", targets: ["midori"], content: "Secret wish", request: { kind: "shutdown" } });
  await venue.control({ action: "moveRequest", request: "R-002", move: "approve", text: "Fine by me" });
  await say(venue, "Hana", "Secret line");
  // With this clock standing still, the console never reads all anew of its own accord.
  const page = await openConsole(venue, { initScript: "performance.now = () => 0" });
  await shows(card(page, "Open requests"), "Secret plan");

  const sheets = [
    ["Secret plan", button(page, "Approve R-001")],
    ["Secret wish", button(page, "History")],
    ["Secret line", deleteButton(page, "Secret line")],
  ];
  for (const [text, opener] of sheets) {
    await opener.click();
    await shows(sheet(page), text);
    await deleteElsewhere(venue, text);
    await shows(sheet(page), "(deleted)");
    await isGone(page, text);
    await page.keyboard.press("Escape");
  }
});

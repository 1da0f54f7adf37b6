// A line that the operator deletes leaves the phones, and the stage beside them.

import { test } from "node:test";

import { shows } from "./looks.js";
import { MONITOR, until } from "./rig.js";
import { becomeTyped, control, open, say, start, venue } from "./robot-rig.js";

const isGone = (page, text) => until(`${text} to go`, async () => !(await page.content()).includes(text));
const deleteAllOf = (speaker) => venue.command({ command: "delete", speaker });

async function readAlong(page) {
  await page.getByRole("button", { name: /^Ask/ }).click();
  await until("the phone's feed", async () => (await venue.status()).stage.phones > 0);
}

test("a deleted line leaves the stage, a phone that reads along, and a robot, even if it was its own", async () => {
  await start();
  const { page: robot, id, giveTurn } = await becomeTyped();
  const reader = await open();
  await readAlong(reader);
  const stage = await open(venue.links.stage, { viewport: MONITOR });
  await stage.locator(".actor").waitFor();
  // Its captions would go by themselves in time.
  await stage.evaluate(() => (window.setTimeout = () => 0));
  const pages = [robot, reader, stage];
  async function comesAndGoes(text, speaker) {
    for (const page of pages) await shows(page, text);
    await deleteAllOf(speaker);
    for (const page of pages) await isGone(page, text);
  }

  await say(robot, "My own secret");
  await giveTurn();
  await comesAndGoes("My own secret", id);
  await control("say", { name: "Hana", text: "Her secret" });
  await comesAndGoes("Her secret", "Hana");
});

test("a phone that reads along drops a line that was deleted while its feed was down", async () => {
  await start();
  const page = await open();
  let link;
  await page.routeWebSocket(/stage\?/, (socket) => {
    link = socket;
    socket.connectToServer().onMessage((frame) => JSON.parse(frame).type === "retract" || socket.send(frame));
  });
  await page.reload();
  await readAlong(page);
  await control("say", { name: "Hana", text: "Her secret" });
  await shows(page, "Her secret");
  await deleteAllOf("Hana");
  await link.close();
  await isGone(page, "Her secret");
});

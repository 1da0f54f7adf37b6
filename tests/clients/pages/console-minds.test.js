// What the console shows of the venue's own ghosts: their notes, their memory and what they have used.

import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { test } from "node:test";

import { card, openConsole, openVenue, press, serve, sheet, submit } from "./console-rig.js";
import { shows } from "./looks.js";
import { screenshot, until } from "./rig.js";

const NOTES = "## Hours\nWe open at <b>ten</b>.\n\n## Kit\nThe kit costs 89 dollars.";

/** A venue whose one robot has a model that tells whether it was given the price. */
async function venueWithAGhost() {
  const model = await serve(async (request, response) => {
    const knows = JSON.stringify(await json(request)).includes("89 dollars");
    const message = { content: knows ? "It is 89 dollars." : "I do not know." };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices: [{ message, finish_reason: "stop" }], usage: { total_tokens: 100 } }));
  });
  const config = `[[ghost]]\nname = "local"\nurl = "http://${model}/v1"\nmodel = "m"\ndaily_tokens = 5000`;
  const venue = await openVenue({ config, charter: "band: booth\nlanguage: en\nlimits: { robot_turns: 0 }" });
  const way = { kind: "ghostAlone", url: "" };
  await venue.command({ command: "addRobot", agent: "midori", way, change: { name: "Midori", ghost: "local" } });
  await until("the robot to join", () => venue.agent("midori"));
  return venue;
}

const ask = (venue, text) => venue.command({ command: "askAs", key: "a".repeat(32), name: "Hana", text });

test("notes typed in reach the model, and the timeline and the count show it", async () => {
  const venue = await venueWithAGhost();
  const page = await openConsole(venue);
  await press(page, "Notes for the robots");
  await sheet(page).getByRole("textbox").fill(NOTES);
  await screenshot(page, "console-notes");
  await submit(page, "Save");
  assert.equal(await venue.query({ query: "notes", conversation: "booth" }), NOTES);

  await ask(venue, "How much is the kit?");
  await shows(page, "It is 89 dollars.");
  await page.getByText("Notes that it was given: 1").click();
  await shows(page.locator("details.given"), "The kit costs 89 dollars.");
  assert.equal(await page.getByText("We open at").count(), 0);
  // Warming it may have cost a request too.
  await card(page, "Ghosts today").getByText(/Tokens: [12]00 of 5,000/).waitFor();
  await screenshot(page, "console-passages");

  await page.reload();
  await press(page, "Notes for the robots");
  await until("the notes", async () => (await sheet(page).getByRole("textbox").inputValue()) === NOTES);
});

test("a robot's memory can be read and erased", async () => {
  const venue = await venueWithAGhost();
  const page = await openConsole(venue);
  await ask(venue, "Do you like <i>tea</i>?");
  await shows(page, "I do not know.");
  await press(page, "Settings of Midori");
  await press(sheet(page), "Memory");
  await shows(sheet(page), "Has met: Hana");
  await sheet(page).getByText("What its model was last sent").click();
  await shows(sheet(page), "Do you like <i>tea</i>?");
  await screenshot(page, "console-memory");

  await press(sheet(page), "Erase memory");
  await shows(sheet(page), "The record and its notes stay.");
  await press(sheet(page), "Erase memory");
  await shows(page, "Midori has forgotten.");
  assert.deepEqual(await venue.query({ query: "memory", agent: "midori" }), { conversations: [], lastPrompt: [] });
});

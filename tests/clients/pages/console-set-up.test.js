// What the console changes on a venue that is already set up: charters, personas and single settings.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { json } from "node:stream/consumers";
import { test } from "node:test";

import { card, join, openConsole, openVenue, press, serve, sheet, submit } from "./console-rig.js";
import { shows } from "./looks.js";
import { screenshot } from "./rig.js";

const field = (page, label) => sheet(page).getByLabel(label, { exact: true });

test("a charter is made from an example in a form, keeps what the form lacks, and is edited later", async () => {
  const venue = await openVenue();
  const page = await openConsole(venue);
  await press(page, "Edit the charter");
  await shows(sheet(page), "band.yml");
  await press(sheet(page), "Close");

  await page.locator(".picker button").click();
  await sheet(page).getByRole("option", { name: "talk-show" }).waitFor({ state: "attached" });
  await sheet(page).getByLabel("Start from").selectOption("talk-show");
  await press(sheet(page), "Open the form");
  await field(page, "Short name").fill("two words");
  await field(page, "Topics").fill("自己紹介\n\n note: <b>trains</b> ");
  await press(sheet(page), "Create");
  await shows(sheet(page), "no spaces");
  await screenshot(page, "charter-form");
  await field(page, "Short name").fill("show");
  await submit(page, "Create");
  const charter = () => venue.query({ query: "charter", conversation: "show" });
  const { topics, safety } = await charter();
  assert.deepEqual(topics.map(({ title, turns }) => [title, turns]), [["自己紹介", 4], ["note: <b>trains</b>", undefined]]);
  assert.equal(safety.max_chars, 120);

  await press(page, "Edit the charter");
  await field(page, "Seconds of rest").fill("5");
  await submit(page, "Save");
  assert.deepEqual([(await charter()).limits.rest_ms, (await charter()).topics], [5000, topics]);
});

test("the lobby keeps an edit through a restart", async () => {
  const venue = await openVenue({ charter: null, config: "# nothing yet" });
  const page = await openConsole(venue);
  await press(page, "Edit the charter");
  await field(page, "What it is for").fill("Small talk");
  await submit(page, "Save");
  await venue.restart();
  assert.equal((await venue.talk("lobby")).purpose, "Small talk");
});

test("a persona is tried before it is saved, in a chat that leaves no trace", async () => {
  const prompts = [];
  const model = await serve(async (request, response) => {
    prompts.push(JSON.stringify((await json(request)).messages));
    const chunk = { choices: [{ delta: { content: "Arr, ahoy." } }] };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });
  const venue = await openVenue({ config: `[[ghost]]\nname = "local"\nurl = "${model}"` });
  await join(venue, "Midori");
  const page = await openConsole(venue);
  await press(page, "Settings of Midori");
  await sheet(page).getByLabel("Persona").fill("A pirate.");
  await sheet(page).getByText("Try it in a private chat").click();
  for (const [index, question] of ["Who are you?", "And then?"].entries()) {
    await field(page, "Your message").fill(question);
    await field(page, "Your message").press("Enter");
    await sheet(page).getByRole("log").getByText("Arr, ahoy.").nth(index).waitFor();
  }
  await screenshot(page, "audition");
  for (const told of ["Midori", "A pirate.", "Who are you?", "Arr, ahoy.", "And then?"]) {
    assert.ok(prompts.at(-1).includes(told), told);
  }
  assert.ok(!(await venue.device("midori")).settings.persona);
  assert.doesNotMatch(JSON.stringify(await venue.records()), /ahoy|Who are you/);
});

test("the record is shortened only with a yes, and a broken edit by hand is shown", async () => {
  const venue = await openVenue();
  const page = await openConsole(venue);
  await press(card(page, "Set-up"), "Set up: More");
  await sheet(page).getByLabel("Keep what was said for").selectOption("30days");
  await press(sheet(page), "Set the time");
  await shows(sheet(page), "Tick the box first");
  await sheet(page).getByLabel("Delete what is older").check();
  await press(sheet(page), "Set the time");
  await shows(sheet(page), "Saved");
  await field(page, "Who").fill("＠friend：example.org");
  await press(sheet(page), "Set the permission");
  await shows(sheet(page).getByRole("listitem"), "@friend:example.org");

  const file = (await sheet(page).getByText("which you can also edit by hand").textContent()).match(/\/\S+\.toml/)[0];
  await writeFile(file, "[gateway]\nvenue = “tokyo”");
  await shows(page.locator(".banners"), "plain quotes");
  await shows(sheet(page).getByRole("listitem"), "@friend:example.org");
});

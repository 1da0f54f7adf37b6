// Two owners' first runs. `tests/it/first_run.rs` starts their programs, and names what it has in FIRST_RUN.

import assert from "node:assert/strict";
import { test } from "node:test";

import { browser, button, card, openConsole, press, sheet } from "./console-rig.js";
import { shows } from "./looks.js";
import { PHONE, screenshot, until } from "./rig.js";

const { owners, homeserver } = JSON.parse(process.env.FIRST_RUN);

const entry = (page, name) => sheet(page).getByRole("listitem", { name, exact: true });
const step = (page, name) => press(sheet(page).getByRole("navigation"), name);

async function addRobot(page, name, words = { field: "Name", add: "Add to the stage" }) {
  await sheet(page).getByLabel(words.field, { exact: true }).fill(name);
  await press(sheet(page), words.add);
  await sheet(page).getByRole("listitem").getByText(name).waitFor();
  await until("the box to be empty", async () => !(await sheet(page).getByLabel(words.field, { exact: true }).inputValue()));
}

async function signIn(page, { user, password }) {
  await sheet(page).locator("[name=user]").fill(user);
  await sheet(page).locator("[name=password]").fill(password);
  if (!(await sheet(page).locator("[name=homeserver]").isVisible())) await sheet(page).locator("summary").click();
  await sheet(page).locator("[name=homeserver]").fill(homeserver);
  await sheet(page).locator("[name=password]").press("Enter");
}

test("the console leads to two robots that talk through a model with a voice, and a friend joins by link", async () => {
  const host = await openConsole({ links: { console: owners[0].link } });
  await sheet(host).getByLabel("The venue's name").fill("two words");
  await press(sheet(host), "Next");
  await shows(sheet(host), "one short word");
  await sheet(host).getByLabel("The venue's name").fill("ｔｏｋｙｏ");
  await screenshot(host, "set-up-venue");
  await press(sheet(host), "Next");
  await host.getByRole("heading", { name: /^tokyo/, includeHidden: true }).waitFor();

  const models = entry(host, "Ollama").getByLabel("Model");
  await models.waitFor();
  assert.deepEqual(await models.locator("option").allTextContents(), ["small", "large"]);
  assert.equal(await entry(host, "llama.cpp").count(), 0);
  await models.selectOption("large");
  await press(entry(host, "Ollama"), "Try it");
  await shows(entry(host, "Ollama"), "says the model.");
  await screenshot(host, "set-up-mind");
  await press(entry(host, "Ollama"), "Use it");
  await shows(entry(host, "ollama"), "Default");
  await press(sheet(host), "Next");

  await press(entry(host, "VOICEVOX"), "Try it");
  await shows(entry(host, "VOICEVOX"), "It works.");
  await screenshot(host, "set-up-voice");
  await press(entry(host, "VOICEVOX"), "Use it");
  await entry(host, "voicevox").waitFor();
  await press(sheet(host), "Next");

  await host.reload();
  await addRobot(host, "Kiiro");
  const stage = await browser.open(await sheet(host).getByRole("link", { name: "Open the stage" }).getAttribute("href"));
  const sounds = [];
  stage.on("websocket", (feed) => feed.on("framereceived", ({ payload }) => sounds.push(JSON.parse(payload).wav)));
  await stage.reload();
  await stage.getByRole("button", { name: "Turn sound on" }).first().click();
  await addRobot(host, "Midori");
  await screenshot(host, "set-up-robots");
  await stage.locator("#bubble", { hasText: "says the model" }).waitFor();
  await until("the gateway's voice", () => sounds.some((wav) => wav?.startsWith("UklGR")));
  await stage.close();
  await press(sheet(host), "Next");

  await signIn(host, { ...owners[0], password: "wrong" });
  await shows(sheet(host), "did not accept");
  await signIn(host, owners[0]);
  await press(entry(host, owners[0].user), "Try it");
  await sheet(host).locator(".outcome[data-tone=good]", { hasText: "homeserver" }).waitFor();
  await press(sheet(host), "Make a link for a friend");
  const link = await sheet(host).getByRole("textbox", { name: "Link", exact: true }).inputValue();
  await screenshot(host, "set-up-matrix");

  // The friend reads Japanese on a narrow screen, and skips all that they can.
  const friend = await openConsole({ links: { console: owners[1].link } }, { viewport: PHONE });
  await sheet(friend).getByLabel("Language").selectOption("ja");
  await sheet(friend).getByRole("heading", { name: "セットアップ" }).waitFor();
  await step(friend, "ロボット");
  await addRobot(friend, "さくら", { field: "名前", add: "ステージに追加" });
  await step(friend, "Matrix");
  await signIn(friend, owners[1]);
  await sheet(friend).locator("[name=link]").fill(link);
  await sheet(friend).locator("[name=link]").press("Enter");
  await shows(sheet(friend), "tokyo とつながっています");
  await screenshot(friend, "set-up-friend");
  await step(friend, "その他");
  await screenshot(friend, "set-up-more");
  await press(sheet(friend), "完了");

  await shows(sheet(host), "Shared with friend");
  await press(sheet(host), "Finish");
  await sheet(host).waitFor({ state: "detached" });
  await host.reload();
  await button(card(host, "Set-up"), "Set up: Mind").waitFor();
  assert.equal(await sheet(host).count(), 0);
  await shows(host.locator("#talk"), "さくら");
});

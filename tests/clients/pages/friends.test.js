// Two friends' consoles. `tests/it/room_links.rs` runs their venues and a homeserver, and names them in FRIENDS.

import assert from "node:assert/strict";
import { test } from "node:test";

import { button, card, openConsole, press, sheet, submit } from "./console-rig.js";
import { shows } from "./looks.js";
import { PHONE, screenshot } from "./rig.js";

const { host, friend, knocker } = JSON.parse(process.env.FRIENDS);

test("a link from one console is pasted into another, a knock waits for a yes, and the link is revoked", async () => {
  const hosts = await openConsole({ links: { console: host } });
  await press(hosts, "Make a link for a friend");
  await sheet(hosts).getByRole("img", { name: "QR code" }).waitFor();
  const link = await sheet(hosts).getByLabel("Link", { exact: true }).inputValue();
  await screenshot(hosts, "friends-link");
  await press(sheet(hosts), "Close");

  const friends = await openConsole({ links: { console: friend } }, { viewport: PHONE, locale: "ja" });
  await press(friends, "会場");
  const field = card(friends, "友だち").getByRole("textbox");
  await field.fill(link.slice(0, -1));
  await field.press("Enter");
  await friends.getByRole("alert").getByText("リンク").waitFor();
  assert.equal(await field.inputValue(), link.slice(0, -1));
  await field.fill(`これです「${link}」`);
  await field.press("Enter");
  await shows(card(hosts, "Connections"), "Turns go by the lane");
  await shows(card(hosts, "Friends"), "@ken:");
  await shows(card(hosts, "Friends"), `${knocker} asks to join lobby.`);
  await screenshot(hosts, "friends-knock");
  await screenshot(friends, "friends-phone");

  await press(hosts, `Say yes to ${knocker}`);
  await button(hosts, `Say yes to ${knocker}`).waitFor({ state: "detached" });
  const revoke = card(hosts, "Friends").getByRole("button", { name: /^Revoke the link/ });
  await revoke.click();
  await submit(hosts, "Revoke");
  await revoke.waitFor({ state: "detached" });
});

// A phone that hosts robots which run the real MOD, with stand-ins for their firmware.

import { execFile } from "node:child_process";
import { promisify } from "node:util";

import { startListeningRobot } from "../../../firmware/moddable/test/rig/listening.js";
import { BINARY } from "./rig.js";

export const CODE = "abcd2345wxyz";

export async function command(...args) {
  return (await promisify(execFile)(BINARY, args, { env: { ...process.env, STACKCHAN_LANGUAGE: "en" } })).stdout;
}

export function listeningRobot(name, options) {
  return startListeningRobot({ agentId: name.toLowerCase(), displayName: name, dialCode: CODE, ...options });
}

export async function dial(page, robot, code = CODE) {
  await page.getByText("Add a robot").waitFor();
  if (!(await page.getByLabel("Address").isVisible())) await page.getByText("Add a robot").click();
  await page.getByLabel("Address").fill(`127.0.0.1:${robot.port}`);
  await page.getByLabel("Dial code").fill(code);
  await page.getByRole("button", { name: "Dial", exact: true }).click();
}

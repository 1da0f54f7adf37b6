// The robots that are here or nearby, and the way in for each firmware.

import { address } from "../code.js";
import { VERBATIM, button, field, form, note, submitButton } from "../controls.js";
import { newcomer, test } from "../robots.js";
import { change, state } from "../state.js";
import { h } from "../view.js";
import { t } from "../words.js";
import { attempt, outcome, save } from "./attempts.js";
import { bluetoothPart } from "./bluetooth.js";
import { entry, folded } from "./parts.js";

/** @import {Device, Settings, Status} from "../types.js" */

/** @type {{name: string, url: string}[] | null | undefined} `null` where mDNS is off. */
let nearby;

export async function lookForRobots() {
  nearby = await attempt("find-robots", { action: "findRobots" });
  change({});
}

/**
 * @param {Settings} settings
 * @param {Status} status
 */
export function robotsStep(settings, { devices }) {
  const pending = devices.filter(({ state }) => state === "pending");
  const here = devices.filter(({ state, isVisitor }) => state !== "pending" && !isVisitor);
  const others = nearby?.filter(({ url }) => here.every((device) => device.settings.way?.url !== url)) ?? [];
  return [
    pending.length > 0 && [h("h3", {}, t("console-waiting-for-approval")), h("ul.list", {}, pending.map(newcomer))],
    here.length > 0 && [h("h3", {}, t("console-robots-here")), h("ul.list", {}, here.map(robot))],
    h("h3", {}, t("console-setup-practice")),
    addForm("practice", t("console-setup-add-practice"),
      field(t("console-name"), h("input", { name: "name", required: true }),
        t("console-setup-practice-hint"))),
    here.length > 0 && state.links &&
      h("a.button", { href: state.links.stage.url, target: "_blank", rel: "noreferrer" }, t("console-open-the-stage")),
    h("h3", {}, t("console-setup-nearby")),
    h("ul.list", {}, others.map(offer)),
    nearby === null && note(t("console-setup-mdns-off")),
    nearby && others.length === 0 && note(t("console-setup-none-nearby")),
    nearby !== null && button(t("console-setup-look-again"), lookForRobots, { look: "quiet" }),
    outcome("find-robots"),
    bluetoothPart(settings, devices),
    h("h3", {}, t("console-setup-ways-in")),
    waysIn(settings),
  ];
}

/** @param {Device} device */
function robot(device) {
  const isHere = device.state === "connected";
  return h("li.row", { key: device.agent },
    h("div.grow", {},
      h("strong", {}, device.name),
      note(isHere ? t("console-setup-connected") : t("console-offline"))),
    isHere && device.hasShell && button(t("console-setup-try"), () => test(device), { icon: "sound" }));
}

/** @param {{name: string, url: string}} neighbour */
function offer({ name, url }) {
  const place = `nearby ${url}`;
  /** @param {Record<string, string>} fields */
  const add = ({ code }) =>
    save(place, { action: "addRobot", address: url, code: typedCode(code) }, t("console-setup-connected"));
  return entry(name, url, form(add, dialCodeField(), submitButton(t("console-setup-add")), outcome(place)));
}

function dialCodeField() {
  return field(t("console-setup-dial-code"), h("input", { name: "code", ...VERBATIM }),
    t("console-setup-dial-code-hint"));
}

/** @param {string | undefined} code A Japanese keyboard may have made it full-width. */
function typedCode(code) {
  return code?.normalize("NFKC").trim() || undefined;
}

/**
 * @param {string} place
 * @param {string} verb
 * @param {...import("../view.js").View} fields
 */
function addForm(place, verb, ...fields) {
  /**
   * @param {Record<string, string>} fields
   * @param {HTMLFormElement} filled
   */
  async function add({ name, address, code }, filled) {
    const body = { action: "addRobot", name, address: address?.normalize("NFKC"), code: typedCode(code) };
    if (await save(place, body, t("console-setup-connected"))) filled.reset();
  }
  return form(add, fields, submitButton(verb, "plain"), outcome(place));
}

/** @param {Settings} settings */
function waysIn({ robotUrl, factoryUrl, mcpUrl }) {
  /** @type {(label: string, url: string) => import("../view.js").View} */
  const shown = (label, url) => field(label, address(label, { url, qr: [] }));
  const ota = t("console-setup-ota-url");
  const thenApprove = note(t("console-setup-then-approve"));
  return [
    folded(t("console-setup-factory"),
      note(t("console-setup-factory-how")),
      shown(ota, factoryUrl), thenApprove),
    folded("stackchan-mcp",
      note(t("console-setup-mcp-how")),
      shown(ota, factoryUrl), shown(t("console-setup-gateway-url"), mcpUrl), thenApprove),
    folded(t("console-setup-by-address"), addForm("by-address", t("console-setup-add"),
      field(t("console-setup-robot-address"),
        h("input", { name: "address", required: true, placeholder: "192.168.1.23", ...VERBATIM }),
        t("console-setup-robot-address-hint")),
      dialCodeField(),
      field(t("console-setup-call-it"), h("input", { name: "name" })))),
    folded(t("console-setup-moddable"),
      note(t("console-setup-moddable-how")),
      shown(t("console-setup-gateway-url"), robotUrl),
      shown(t("console-setup-join-code"), state.joinCode ?? "")),
  ];
}

// Signing in to Matrix, and then hosting a friend or joining one.

import { address } from "../code.js";
import { perform } from "../commands.js";
import { VERBATIM, button, field, form, note, submitButton } from "../controls.js";
import { joinForm } from "../friends.js";
import { change } from "../state.js";
import { h } from "../view.js";
import { dotted, t } from "../words.js";
import { attempt, outcome, save, tell } from "./attempts.js";
import { entry, folded, plainTextWarning } from "./parts.js";

/** @import {Link, OpenLink, Settings, Status} from "../types.js" */

/** The homeserver may keep an account waiting for its turn. */
const LINK_TIMEOUT_MS = 60_000;

/** @type {(Link & OpenLink) | null} */
let made = null;

/**
 * @param {Settings} settings
 * @param {Status} status
 */
export function matrixStep({ account, canHaveAnAccount }, status) {
  return [
    note(t("console-setup-matrix-about")),
    account && h("ul.list", {}, signedIn(account)),
    !account && canHaveAnAccount && signInForm(),
    !canHaveAnAccount && note(t("console-setup-has-appservice")),
    outcome("account"),
    status.link && [host(status), h("h3", {}, t("console-setup-join-a-friend")), joinForm(), rooms(status)],
  ];
}

function signInForm() {
  /** @param {Record<string, string>} fields */
  const signIn = (fields) => save("account", { action: "signIn", ...fields }, t("console-setup-signed-in"));
  return form(signIn,
    field(t("console-setup-matrix-id"),
      h("input", { name: "user", required: true, placeholder: "@you:matrix.org", ...VERBATIM })),
    field(t("console-setup-password"), h("input", { name: "password", type: "password", required: true }),
      t("console-setup-password-hint")),
    plainTextWarning(),
    folded(t("console-setup-homeserver-not-found"),
      field(t("console-homeserver"), h("input", { name: "homeserver", placeholder: "https://", ...VERBATIM }))),
    submitButton(t("console-setup-sign-in")));
}

/** @param {string} user */
function signedIn(user) {
  async function tryOut() {
    /** @type {{what: string, isFine: boolean, words: string}[] | undefined} */
    const findings = await attempt("account", { action: "tryAccount" });
    if (!findings) return;
    const told = findings.map(({ what, words }) => `${what}: ${words}`).join("\n");
    tell("account", findings.every(({ isFine }) => isFine) ? "good" : "bad", told);
  }
  const signOut = () => save("account", { action: "signOut" }, t("console-setup-signed-out"));
  return entry(user, null,
    button(t("console-setup-try"), tryOut),
    folded(t("console-setup-leave-matrix"),
      note(t("console-setup-sign-out-consequence")),
      button(t("console-setup-sign-out"), signOut, { look: "danger" })));
}

/** @param {Status} status */
function host({ conversations }) {
  const own = conversations.find(({ origin }) => origin === "charter" || origin === "console");
  if (!own) return null;
  const onAnswer = (/** @type {Link & OpenLink} */ link) => (made = link);
  const make = () =>
    perform({ command: "makeLink", conversation: own.id }, { timeoutMs: LINK_TIMEOUT_MS, onAnswer })
      .then(() => change({}));
  const isOpen = own.links.some(({ id }) => id === made?.id);
  return [
    h("h3", {}, t("console-setup-host-a-friend")),
    button(t("console-make-a-link"), make, { disabled: !own.room?.id }),
    !own.room?.id && note(own.room?.problem ?? t("console-no-room-yet")),
    made && isOpen && field(t("console-link"), address(t("console-link"), made),
      t("console-setup-send-link")),
  ];
}

/** @param {Status} status */
function rooms({ link, conversations }) {
  const awaited = Object.entries(link?.awaitedRooms ?? {});
  const shared = conversations.filter(({ venues }) => venues.length > 0);
  return h("ul.list", {},
    awaited.map(([room, why]) => entry(room, dotted(t("console-room-awaited"), why))),
    shared.map(({ id, venues }) =>
      entry(id, t("console-setup-shared-with", { venues: venues.map(({ name }) => name).join(", ") }))));
}

// Asks for the operator's token.

import { remember } from "../shared/memory.js";
import { logo } from "./avatar.js";
import { VERBATIM, field, form, submitButton } from "./controls.js";
import { refresh } from "./refresh.js";
import { change, state } from "./state.js";
import { h } from "./view.js";
import { t } from "./words.js";

/** @param {Record<string, string>} fields */
function signIn(fields) {
  // People paste the whole link, or the value with its quotes from gateway.json.
  const token = fields.token.normalize("NFKC").replace(/^.*#token=/, "").replace(/[\s",]/g, "") || null;
  remember("token", token);
  change({ token, isTokenWrong: !token });
  return refresh({ thorough: true });
}

export async function signOut() {
  remember("token", null);
  location.reload();
  return true;
}

export function login() {
  const input = { id: "token", name: "token", type: "password", required: true, ...VERBATIM };
  return h("main.welcome", { key: "login" },
    h("div.card", {},
      logo(),
      h("h2", {}, t("console-login-heading")),
      form(signIn,
        field(t("console-operators-token"), h("input", input), t("console-token-hint")),
        state.isTokenWrong && h("p.advice", { role: "alert", "data-tone": "bad" }, t("console-token-wrong")),
        submitButton(t("console-open-the-console")))));
}

// Run from the repository's root, since ESLint looks at nothing above its working folder.

import js from "@eslint/js";
import globals from "globals";

const ourPages = ["device-gateway/web/**", "companion/web/**"];
const inBrowser = ["tests/clients/hydrogen/page.js", "tests/clients/element/page/**", ...ourPages];
// These hand functions to a page.
const inBoth = ["tests/clients/pages/**", "tests/clients/element/commands.js"];

export default [
  js.configs.recommended,
  { ignores: inBrowser, languageOptions: { globals: globals.nodeBuiltin } },
  { files: [...inBrowser, ...inBoth], languageOptions: { globals: globals.browser } },
  {
    files: ourPages,
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
];

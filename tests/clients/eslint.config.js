import js from "@eslint/js";
import globals from "globals";

const inBrowser = ["hydrogen/page.js"];

export default [
  js.configs.recommended,
  { ignores: inBrowser, languageOptions: { globals: globals.nodeBuiltin } },
  { files: inBrowser, languageOptions: { globals: globals.browser } },
];

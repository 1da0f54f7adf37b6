import js from "@eslint/js";
import globals from "globals";

const imports = "ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration[source]";

export default [
  js.configs.recommended,
  { files: ["test/**"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["mod.js", "robot/**"], languageOptions: { globals: { device: "readonly", trace: "readonly" } } },
  {
    files: ["core/**"],
    rules: { "no-restricted-syntax": ["error", { selector: imports, message: "The core is handed what it needs." }] },
  },
];

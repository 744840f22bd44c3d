import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
    },
  },
  { files: ["client/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["client/web/imports.js"],
    languageOptions: {
      globals: {
        LibraryManager: "readonly",
        Module: "readonly",
        UTF8ToString: "readonly",
        mergeInto: "readonly",
      },
    },
  },
  { files: ["tests/bench/peers/bun-server.js"], languageOptions: { globals: { Bun: "readonly" } } },
  // Tests run in Node, and hand functions to the browser.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];

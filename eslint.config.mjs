import css from "@eslint/css";
import js from "@eslint/js";
import compat from "eslint-plugin-compat";
import globals from "globals";

// The oldest browsers that Pyodide and ONNX Runtime Web run in. `shell/boot.js` turns older ones away.
const FLOOR = ["chrome 97", "ios_saf 16.4"];
// Newer than the floor, and beyond the plugin, which cannot see what an object is.
const TOO_NEW = [
  "NewExpression[callee.name='FormData'][arguments.length=2]",
  "MemberExpression[object.name=/^(AbortSignal|URL)$/][property.name=/^(timeout|any|canParse|parse)$/]",
  "MemberExpression[property.name=/^(inert|checkVisibility|throwIfAborted|showPicker|(show|hide|toggle)Popover|roundRect|startViewTransition|setHTMLUnsafe)$/]",
];

const scripts = ["**/*.{js,mjs}"];
const workers = ["**/*worker*.{js,mjs}", "**/worker/**/*.{js,mjs}", "**/shell/{blobs,data-folder,picture}.js"];

export default [
  { ignores: ["**/vendor/", ".venv/", "build/", "htmlcov/", "runs/", "site/"] },
  { files: scripts, ...js.configs.recommended },
  { files: scripts, rules: { eqeqeq: "error", "no-eval": "error", "no-var": "error", "prefer-const": "error" } },
  { files: scripts, ignores: workers, languageOptions: { globals: { ...globals.browser, Idiomorph: "readonly" } } },
  { files: workers, languageOptions: { globals: { ...globals.worker, ...globals.serviceworker } } },
  {
    files: ["webapp/**/*.js"],
    plugins: { compat },
    languageOptions: { ecmaVersion: 2022 },
    // `ImageDecoder` is used only where it exists.
    settings: { browsers: FLOOR, lintAllEsApis: true, polyfills: ["ImageDecoder"] },
    rules: {
      "compat/compat": "error",
      "no-restricted-syntax": ["error", ...TOO_NEW.map((selector) => ({ selector, message: `Newer than ${FLOOR[0]}` }))],
    },
  },
  { files: ["**/shell/boot.js"], languageOptions: { ecmaVersion: 5, sourceType: "script", globals: { Promise: "readonly" } }, rules: { "no-var": "off" } },
  {
    files: ["webapp/**/*.css"],
    plugins: { css },
    language: "css/css",
    rules: {
      // What every browser had by the end of 2021. The exceptions are in the floor too, or only decorate.
      "css/use-baseline": [
        "error",
        {
          available: 2021,
          allowProperties: ["accent-color", "appearance", "color-scheme", "outline", "paint-order", "overscroll-behavior", "resize", "scroll-behavior", "user-select"],
          allowPropertyValues: { "overflow-wrap": ["anywhere"] },
          allowSelectors: ["backdrop", "focus-visible", "marker"],
        },
      ],
    },
  },
];

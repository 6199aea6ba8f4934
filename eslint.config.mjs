import js from "@eslint/js";
import globals from "globals";

const workers = ["**/*worker*.{js,mjs}", "**/worker/**/*.{js,mjs}"];

export default [
  { ignores: ["**/vendor/", ".venv/", "build/", "htmlcov/", "runs/", "site/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-eval": "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: workers, languageOptions: { globals: { ...globals.browser, Idiomorph: "readonly" } } },
  { files: workers, languageOptions: { globals: { ...globals.worker, ...globals.serviceworker } } },
];

import { createRequire } from "node:module";

// The project's Node tools are installed beside the browser tests.
const require = createRequire(new URL("../tests/browser/", import.meta.url));

export default [
  require("@eslint/js").configs.recommended,
  {
    languageOptions: { globals: require("globals").browser },
    rules: { eqeqeq: "error", "prefer-const": "error", "max-len": ["error", 120] },
  },
];

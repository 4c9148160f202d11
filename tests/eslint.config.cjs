const { configs } = require("@eslint/js");

module.exports = [
  configs.recommended,
  { files: ["tests/**"], languageOptions: { globals: { console: "readonly", process: "readonly" } } },
  {
    // A page's files are joined into one script. tsc, which sees them all, checks their names.
    files: ["export/**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }], eqeqeq: "error" },
  },
];

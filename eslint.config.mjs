import raycast from "@raycast/eslint-config";
import { defineConfig, globalIgnores } from "eslint/config";

const forbidImports = (regex, message) => ({ "no-restricted-imports": ["error", { patterns: [{ regex, message }] }] });

export default defineConfig(
  globalIgnores(["dist", "extension/raycast-env.d.ts"]),
  raycast,
  {
    files: ["{companion,shared,extension}/**/*.{ts,tsx}"],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/no-floating-promises": "error",
      "@typescript-eslint/no-non-null-assertion": "error",
      "@typescript-eslint/no-unsafe-argument": "error",
      "@typescript-eslint/no-unsafe-assignment": "error",
      "@typescript-eslint/no-unsafe-member-access": "error",
      "@typescript-eslint/no-unsafe-return": "error",
      "no-nested-ternary": "error",
      "no-sequences": ["error", { allowInParentheses: false }],
      "no-restricted-syntax": [
        "error",
        {
          selector: "VariableDeclarator[id.type='ArrayPattern'][init.type='ArrayExpression']",
          message: "Declare each variable on a line of its own.",
        },
        {
          selector: "AssignmentExpression[left.type='ArrayPattern'][right.type='ArrayExpression']",
          message: "Assign each variable on a line of its own.",
        },
        {
          selector: "ReturnStatement > UnaryExpression[operator='void']",
          message: "Do the work on one line, and return on the next.",
        },
      ],
    },
  },
  {
    files: ["companion/sessions/**"],
    rules: {
      ...forbidImports(
        "^(?!\\./|\\.\\./\\.\\./shared/(methods|protocol|sessions|text|work)$)",
        "The core is pure: it imports only itself and the shared vocabulary.",
      ),
      "no-restricted-globals": ["error", "process", "Date", "setTimeout", "setInterval", "fetch"],
    },
  },
  // Node loads these with --require.
  { files: ["test/**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  { files: ["shared/**"], rules: forbidImports("^@raycast/", "shared/ serves the companion too.") },
);

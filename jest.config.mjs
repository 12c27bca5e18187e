const common = {
  transform: {
    "\\.(tsx?|js)$": [
      "@swc/jest",
      {
        jsc: {
          target: "es2023",
          parser: { syntax: "typescript", tsx: true },
          transform: { react: { runtime: "automatic" } },
        },
      },
    ],
  },
  // jest's sandbox makes each look-up of a global slow.
  sandboxInjectedGlobals: ["Array", "JSON", "Map", "Math", "Number", "Object", "Promise", "Set", "String", "Symbol"],
  // These packages come only as ES modules.
  transformIgnorePatterns: [
    "/node_modules/(?!p-limit|yocto-queue|quick-lru|cli-truncate|slice-ansi|string-width|strip-ansi|ansi-|get-east-asian|is-fullwidth)",
  ],
  // @raycast/api has types, but its runtime exists only inside Raycast.
  moduleNameMapper: { "^@raycast/api$": "<rootDir>/test/support/raycast-api.tsx" },
  modulePathIgnorePatterns: ["extension/package.json", "<rootDir>/dist/store"],
};

/** A test's folder says which command runs it. */
const project = (folder, settings) => ({
  ...common,
  displayName: folder,
  testMatch: [`<rootDir>/test/${folder}/**/*.test.ts?(x)`],
  ...settings,
});

export default {
  globalSetup: "<rootDir>/test/support/isolate.mjs",
  testTimeout: 60_000,
  // Most tests wait on other processes rather than compute.
  maxWorkers: 6,
  projects: [
    project("unit"),
    project("system"),
    project("system", { displayName: "as-mac", setupFilesAfterEnv: ["<rootDir>/test/support/preload/as-mac.cjs"] }),
    project("stress"),
    project("live"),
    project("editor"),
    // Raycast supplies React to an extension, wherever that is.
    project("install", { modulePaths: ["<rootDir>/node_modules"] }),
    project("on-a-mac"),
  ],
};

const common = {
  transform: {
    "\\.tsx?$": [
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
  // @raycast/api has types, but its runtime exists only inside Raycast.
  moduleNameMapper: { "^@raycast/api$": "<rootDir>/test/support/raycast-api.tsx" },
  modulePathIgnorePatterns: ["extension/package.json"],
};

export default {
  globalSetup: "<rootDir>/test/support/isolate.mjs",
  testTimeout: 60_000,
  // Most tests wait on other processes rather than compute.
  maxWorkers: 3,
  projects: [
    {
      ...common,
      displayName: "suite",
      testMatch: ["<rootDir>/test/**/*.test.ts?(x)"],
      testPathIgnorePatterns: ["/test/(live|install)/"],
    },
    { ...common, displayName: "live", testMatch: ["<rootDir>/test/live/*.test.ts"] },
    { ...common, displayName: "install", testMatch: ["<rootDir>/test/install/*.test.ts"] },
  ],
};

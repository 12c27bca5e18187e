import { existsSync } from "node:fs";
import { join } from "node:path";
import { read, sandbox, write } from "../../support/sandbox";

const SETTINGS = '{\n  // Mine.\n  "theme": "dark"\n}\n';
const BOTH = ["--copilot-replies", "--copilot-permissions"];

function home(settings = SETTINGS) {
  const box = sandbox();
  const inFolder = (path) => join(box.home, ".copilot", path);
  write(inFolder("settings.json"), settings);
  const fileOf = (name) => inFolder(`extensions/beckon-${name}/extension.mjs`);
  const succeeds = async (...args) => expect(await box.beckon(...args)).toMatchObject({ code: 0 });
  return {
    fileOf,
    setUp: (...flags) => succeeds("setup", "--yes", "--no-service", ...flags),
    uninstall: () => succeeds("uninstall", "--yes"),
    settings: () => read(inFolder("settings.json")),
    installed: () => ["replies", "permissions"].filter((name) => existsSync(fileOf(name))),
  };
}

test("Copilot CLI's extensions come only on request, are renewed by setup, and go with uninstall", async () => {
  const { setUp, uninstall, settings, installed, fileOf } = home();
  await setUp();
  expect([installed(), settings()]).toEqual([[], SETTINGS]);

  await setUp(...BOTH);
  expect(installed()).toEqual(["replies", "permissions"]);
  expect(settings()).toMatch(/Mine[^]*"EXTENSIONS": true/);

  const current = read(fileOf("replies"));
  write(fileOf("replies"), `${current}// An earlier release's.\n`);
  await setUp();
  expect(read(fileOf("replies"))).toBe(current);

  await uninstall();
  expect([installed(), settings()]).toEqual([[], SETTINGS]);
});

test.each(['{ "enabledFeatureFlags": { "EXTENSIONS": true } }', '{ "experimental": true }'])(
  "a user's own %s stays as it is",
  async (own) => {
    const { setUp, uninstall, settings } = home(own);
    await setUp("--copilot-replies");
    expect(settings()).toBe(own);
    await uninstall();
    expect(settings()).toBe(own);
  },
);

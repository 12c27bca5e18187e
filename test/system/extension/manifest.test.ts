import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { AGENTS } from "../../../companion/agents";
import { devDependencies } from "../../../package.json";
import { BUILT } from "../../support/raycast";

const manifest = JSON.parse(readFileSync(join(BUILT, "package.json"), "utf8"));

function pngSize(name) {
  const png = readFileSync(join(BUILT, "assets", name));
  expect(png.toString("latin1", 1, 4)).toBe("PNG");
  return [png.readUInt32BE(16), png.readUInt32BE(20)];
}

// `ray build` validates none of this, and hotkeys and deeplinks depend on the names.
test("the names, modes and interval are the published ones", () => {
  expect(manifest).toMatchObject({ name: "beckon", author: "beckon", license: "MIT", platforms: ["macOS"] });
  expect(manifest.commands.map(({ name, title, mode, interval }) => [name, title, mode, interval])).toEqual([
    ["agent-status", "Agent Status", "menu-bar", "10s"],
    ["show-waiting-agents", "Show Waiting Agents", "view", undefined],
    ["jump-to-waiting-agent", "Jump to Waiting Agent", "no-view", undefined],
    ["jump-back", "Jump Back", "no-view", undefined],
    ["new-agent-session", "Start Agent Session", "view", undefined],
    ["manage-beckon", "Manage Beckon", "view", undefined],
  ]);
});

test("no preference stands between a new user and a command", () => {
  const preferences = [manifest, ...manifest.commands].flatMap((owner) => owner.preferences ?? []);
  expect(preferences.map(({ name, required }) => [name, required])).toEqual([
    ["home", false],
    ["hideAtZero", false],
    ["hideUnseen", false],
    ["editor", false],
  ]);
});

test("it names the versions that it is built with", () => {
  expect(devDependencies).toMatchObject(manifest.dependencies);
});

test.each(AGENTS.map(({ name }) => name))("the build holds an icon for %s", (name) => {
  expect(existsSync(join(BUILT, "assets", `agent-${name}.svg`))).toBe(true);
});

test("the build holds a 512 px icon, and each menu-bar icon", () => {
  expect(pngSize(manifest.icon)).toEqual([512, 512]);
  for (const name of ["waiting", "unseen", "quiet", "offline"]) {
    expect(pngSize(`menu-${name}.png`)).toEqual([64, 64]);
  }
});

import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, parse } from "node:path";
import { orUndefined } from "../../shared/errors";
import type { Choice } from "../../shared/manage";
import { linux } from "../alerts/desktop/linux";
import { macos } from "../alerts/desktop/macos";
import { SETTINGS } from "../config/settings";
import { findProgram } from "../system/run";
import { OPENERS } from "../terminals/index";

const IS_MAC = process.platform === "darwin";

/** Each value of the `terminal` setting that has a Mac application, with the name of that application. */
const MAC_TERMINALS = {
  alacritty: "Alacritty",
  ghostty: "Ghostty",
  iterm2: "iTerm2",
  kitty: "kitty",
  terminal: "Terminal",
  wezterm: "WezTerm",
};

const named = (name: string): Choice => ({ value: name, title: name });

export const atPercent = (percent: number): Choice => ({ value: `${percent}`, title: `At ${percent}%` });

export const afterMinutes = (minutes: number): Choice => ({
  value: `${minutes * 60}`,
  title: minutes === 1 ? "After a minute" : `After ${minutes} minutes`,
});

export function terminalChoices(): Choice[] {
  const terminals = IS_MAC
    ? Object.entries(MAC_TERMINALS).map(([value, title]) => ({ value, title }))
    : OPENERS.filter(({ name, inEditor }) => !inEditor && findProgram(name)).map(({ name }) => named(name));
  return [{ value: "auto", title: "Automatic" }, ...terminals, { value: "editor", title: "Open Editor Window" }];
}

export function soundChoices(kind: keyof typeof macos.sounds): Choice[] {
  const usual = (IS_MAC ? macos : linux).sounds[kind];
  return [
    { value: "default", title: `Default (${usual})` },
    { value: "none", title: "None" },
    ...findSounds().map(named),
  ];
}

function findSounds(): string[] {
  const folders = IS_MAC
    ? ["/System", "/", homedir()].map((root) => join(root, "Library/Sounds"))
    : ["/usr/share/sounds/freedesktop/stereo"];
  const names = folders
    .flatMap((folder) => orUndefined(() => readdirSync(folder)) ?? [])
    .filter((file) => /\.(aiff|wav|caf|oga)$/.test(file))
    .map((file) => parse(file).name)
    .filter((name) => SETTINGS["sounds.waiting"].safeParse(name).success);
  return [...new Set(names)].sort();
}

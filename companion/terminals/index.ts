import type { Host } from "./host";
import { cmux } from "./hosts/cmux";
import { editors } from "./hosts/editors";
import { ghostty } from "./hosts/ghostty";
import { iterm2 } from "./hosts/iterm2";
import { kitty } from "./hosts/kitty";
import { macApp } from "./hosts/mac-app";
import { ssh } from "./hosts/ssh";
import { sway } from "./hosts/sway";
import { terminalApp } from "./hosts/terminal-app";
import { tmux } from "./hosts/tmux";
import { warp } from "./hosts/warp";
import { wezterm } from "./hosts/wezterm";
import { x11 } from "./hosts/x11";
import { zellij } from "./hosts/zellij";

/** From the inside out. In each list, the first that recognises a place handles it. */
export function hosts(): Record<"multiplexers" | "terminals" | "desktops", Host[]> {
  const isMac = process.platform === "darwin";
  return {
    multiplexers: [tmux, zellij],
    // cmux embeds Ghostty, and has its variables.
    terminals: [ssh, kitty, wezterm, ...(isMac ? [cmux, ghostty, iterm2, terminalApp, warp, editors] : [])],
    desktops: isMac ? [macApp] : [sway, x11],
  };
}

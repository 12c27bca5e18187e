import type { Driver } from "./driver";
import { agentApp } from "./drivers/agent-app";
import { cmux } from "./drivers/cmux";
import { editorPanel } from "./drivers/editor-panel";
import { editorTerminal } from "./drivers/editor-terminal";
import { ghostty } from "./drivers/ghostty";
import { herdr } from "./drivers/herdr";
import { iterm2 } from "./drivers/iterm2";
import { kitty } from "./drivers/kitty";
import { macApp } from "./drivers/mac-app";
import { PLAIN_TERMINALS } from "./drivers/plain";
import { projectWindows } from "./drivers/project-windows";
import { ssh } from "./drivers/ssh";
import { sway } from "./drivers/sway";
import { terminalApp } from "./drivers/terminal-app";
import { tmux } from "./drivers/tmux";
import { warp } from "./drivers/warp";
import { wezterm } from "./drivers/wezterm";
import { x11 } from "./drivers/x11";
import { zellij } from "./drivers/zellij";

/**
 * In each layer, the first driver that recognises a place handles it. So herdr precedes the tmux that it may run in, an
 * editor the SSH connection that it may be served over, and cmux the Ghostty that it embeds.
 */
export const DRIVERS: Driver[] = [
  ...[herdr, tmux, zellij],
  ...[editorTerminal, editorPanel, agentApp],
  ...[ssh, cmux, ghostty, kitty, wezterm, iterm2, terminalApp, warp, projectWindows, ...PLAIN_TERMINALS],
  ...[macApp, sway, x11],
];

export const OPENERS = DRIVERS.flatMap(({ opener }) => opener ?? []);

export const TERMINAL_VARIABLES = [...new Set(["PATH", ...DRIVERS.flatMap(({ variables = [] }) => variables)])];

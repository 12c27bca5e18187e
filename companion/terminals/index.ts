import type { Host } from "./host";
import { macApp } from "./mac-app";
import { tmux } from "./tmux";
import { x11 } from "./x11";

/** From the inside out: the first that recognises a place handles it. */
export const HOSTS: Host[] = [tmux, process.platform === "darwin" ? macApp : x11];

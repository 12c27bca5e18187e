import { desktop } from "./desktop";
import type { Host } from "./host";
import { tmux } from "./tmux";

/** From the inside out: the first that recognises a place handles it. */
export const HOSTS: Host[] = [tmux, desktop];

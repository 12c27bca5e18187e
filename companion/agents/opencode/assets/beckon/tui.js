// The plugin for OpenCode's terminals. A server knows neither which terminal shows a conversation, nor in which mode.
import { tui } from "./terminal-1.js";
import { setup } from "./terminal-2.js";

// OpenCode 1 calls `tui` if tui.json names this file. OpenCode 2 finds the file by itself, and calls `setup`.
export default { id: "beckon.terminal", tui, setup };

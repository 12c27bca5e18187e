// The plugin for OpenCode's terminals. A server knows neither which terminal shows a conversation, nor in which mode.
import { tui } from "./terminal-1";
import { setup } from "./terminal-2";

// OpenCode 1 calls `tui` if tui.json names the bundle. OpenCode 2 finds the bundle by itself, and calls `setup`.
export default { id: "beckon.terminal", tui, setup };

import { wrap, type Automation } from "../automation";
import type { Host } from "../host";
import { isIn } from "../place";

const APP = { name: "Terminal", id: "com.apple.Terminal" };

/** A window that has no tabs, such as the inspector, raises an error when asked for them. */
const SELECT = wrap(
  APP,
  `repeat with w in windows
try
repeat with t in tabs of w
if tty of t is wanted then
set miniaturized of w to false
set selected of t to true
set frontmost of w to true
activate
return "found"
end if
end repeat
end try
end repeat
return ""`,
);
const FRONT = wrap(APP, "return tty of selected tab of front window");
const OPEN = wrap(APP, "do script wanted\nactivate", { launch: true });

export const terminalApp: Host = {
  async find(place, automation) {
    const { tty, env } = place;
    if (!isIn(place, /\/Terminal\.app\//, env.TERM_PROGRAM === "Apple_Terminal")) return undefined;
    if (!tty) return { obstacle: "its tab is not known" };
    return {
      reach: "tab",
      name: "its tab in Terminal",
      caveat: automation.caveat(APP),
      raises: true,
      async focus() {
        const selected = await automation.tell(APP, SELECT, tty);
        if (!selected.ok) return selected;
        return selected.stdout === "found"
          ? { ok: true, confirmed: true }
          : { ok: false, error: "Terminal does not list its tab" };
      },
      isInFront: async () => (await automation.peek(APP, FRONT)) === tty,
    };
  },
};

export const openInTerminalApp = (command: string, automation: Automation) => automation.tell(APP, OPEN, command);

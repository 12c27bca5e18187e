import { becomesTrue } from "../../system/wait";
import { wrap, type Automation } from "../automation";
import { scriptedBookmark, type Attempt, type Driver } from "../driver";
import { isIn } from "../place";

export const APP = { name: "Terminal", id: "com.apple.Terminal" };

/** A window on another Space takes a moment to come forward. */
const RAISE_MS = 700;

export const SCRIPTS = {
  // `w` and `t` are positions in lists that raising a window reorders, so the window is addressed by its id.
  // A window that has no tabs, such as the inspector, raises an error when asked for them.
  select: wrap(
    APP,
    `repeat with w in windows
try
set windowId to id of w
repeat with t in tabs of window id windowId
if tty of t is wanted then
set selected of t to true
set miniaturized of window id windowId to false
set index of window id windowId to 1
set frontmost of window id windowId to true
activate
return "found"
end if
end repeat
end try
end repeat
return ""`,
  ),
  front: wrap(APP, "return tty of selected tab of front window"),
  open: wrap(APP, "do script wanted\nactivate", { launch: true }),
};

const isInFront = async (tty: string, automation: Automation) => (await automation.peek(APP, SCRIPTS.front)) === tty;

async function select(tty: string, automation: Automation): Promise<Attempt> {
  const selected = await automation.tell(APP, SCRIPTS.select, tty);
  if (!selected.ok) return selected;
  if (selected.stdout !== "found") return { ok: false, error: "Terminal does not list its tab" };
  // Confirm in a separate script: within the script that raised the window, Terminal can report the old order.
  return { ok: true, confirmed: await becomesTrue(() => isInFront(tty, automation), RAISE_MS, 200) };
}

const bookmark = scriptedBookmark(APP, "tab", SCRIPTS.front, select);

export const terminalApp: Driver = {
  layer: "terminal",
  platform: "darwin",
  // The second tells the hooks of one tab from another's.
  variables: ["TERM_PROGRAM", "TERM_SESSION_ID"],
  opener: {
    name: "terminal",
    process: /\/Terminal\.app\//,
    script: { app: APP, source: SCRIPTS.open },
    defaultOn: "darwin",
  },
  bookmark: () => bookmark,
  async find(place, automation) {
    if (!(await isIn(place, /\/Terminal\.app\//, (env) => env.TERM_PROGRAM === "Apple_Terminal"))) return undefined;
    const { tty } = place;
    if (!tty) return { obstacle: "its tab is not known" };
    return {
      reach: "tab",
      name: "its tab in Terminal",
      caveat: automation.caveat(APP),
      raises: true,
      bookmark: { ...bookmark, ownId: () => tty },
      focus: () => select(tty, automation),
      isInFront: () => isInFront(tty, automation),
    };
  },
};

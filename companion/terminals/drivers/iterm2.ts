import { wrap, type Automation } from "../automation";
import { only, parseTable, scriptedBookmark, type Attempt, type Driver } from "../driver";
import { isIn, type Place } from "../place";
import { openUrl } from "./mac-app";

export const APP = { name: "iTerm2", id: "com.googlecode.iterm2" };

const FIELDS = ["id", "tty", "role", "pane"] as const;
type Session = Record<(typeof FIELDS)[number], string>;

/** Adds a line for the iTerm2 session `s`. A session that mirrors a tmux pane has no tty. */
const DESCRIBE = `set {tmuxRole, tmuxPane} to {"", ""}
try
tell s to set {tmuxRole, tmuxPane} to {variable named "session.tmuxRole", variable named "session.tmuxWindowPane"}
end try
set found to found & (unique ID of s) & gap & (tty of s) & gap & tmuxRole & gap & tmuxPane & linefeed`;

const forEachSession = (body: string) => `repeat with w in windows
repeat with t in tabs of w
repeat with s in sessions of t
${body}
end repeat
end repeat
end repeat`;

export const SCRIPTS = {
  list: wrap(APP, `set found to ""\n${forEachSession(DESCRIBE)}\nreturn found`),
  front: wrap(APP, "return unique ID of current session of current tab of current window"),
  // The window goes last: selecting it changes the order that `w` is an index into.
  select: wrap(
    APP,
    `${forEachSession(`if unique ID of s is wanted then
select s
select t
select w
activate
return "found"
end if`)}
return ""`,
  ),
  open: wrap(
    APP,
    "set w to create window with default profile\ntell current session of w to write text wanted\nactivate",
    { launch: true },
  ),
};

const bookmark = scriptedBookmark(APP, "pane", SCRIPTS.front, async (id, automation) => {
  const selected = await automation.tell(APP, SCRIPTS.select, id);
  if (!selected.ok) return selected;
  return selected.stdout === "found"
    ? { ok: true, confirmed: true }
    : { ok: false, error: "iTerm2 does not list your tab" };
});

export const iterm2: Driver = {
  layer: "terminal",
  platform: "darwin",
  variables: ["TERM_PROGRAM", "ITERM_SESSION_ID"],
  opener: { name: "iterm2", process: /\/iTerm/, script: { app: APP, source: SCRIPTS.open } },
  bookmark: () => bookmark,
  async find(place, automation) {
    if (!(await isIn(place, /\/iTerm[^/]*\.app\/|\/iTermServer/, (env) => env.TERM_PROGRAM === "iTerm.app")))
      return undefined;
    const { tty, tmuxPane } = place;
    const id = tty ? undefined : (await sessionVariable(place))?.split(":")[1];

    function pick(listing = ""): Session | undefined {
      const mirrorsPane = (session: Session) => session.role === "client" && `%${session.pane}` === tmuxPane;
      const fits = tmuxPane ? mirrorsPane : (session: Session) => (tty ? session.tty === tty : session.id === id);
      return only(parseTable(FIELDS, listing).filter(fits));
    }

    // Listing is slow with many tabs, so a session that a check has found is not looked for again.
    let session: Session | undefined;
    const ownId = async (asker: Automation) => (session ??= pick(await asker.peek(APP, SCRIPTS.list)))?.id;

    async function focus(): Promise<Attempt> {
      const listed = session ? undefined : await automation.tell(APP, SCRIPTS.list);
      if (listed && !listed.ok) return (await reveal(place, listed.error)) ?? listed;
      session ??= pick(listed?.stdout);
      const selected = session && (await automation.tell(APP, SCRIPTS.select, session.id));
      if (selected && !selected.ok) return selected;
      if (selected?.stdout === "found") return { ok: true, confirmed: true };
      // A floating hotkey window is missing from the listing, but the URL shows it.
      return (await reveal(place)) ?? { ok: false, error: "Beckon cannot tell which tab of iTerm2 it is in" };
    }

    return {
      reach: "pane",
      name: "its tab in iTerm2",
      caveat: automation.caveat(APP),
      raises: true,
      bookmark: { ...bookmark, ownId },
      focus,
      async isInFront() {
        const own = await ownId(automation);
        return !!own && own === (await automation.peek(APP, SCRIPTS.front));
      },
    };
  },
};

const sessionVariable = async ({ env }: Place): Promise<string | undefined> =>
  /^w\d+t\d+p\d+:[0-9A-F-]{36}$/i.exec((await env())?.ITERM_SESSION_ID ?? "")?.[0];

/** Selects the tab by URL, which needs no permission. Not for `tmux -CC`, where it would show the wrong tab. */
async function reveal(place: Place, remark?: string): Promise<Attempt | undefined> {
  const session = place.tmuxPane ? undefined : await sessionVariable(place);
  const opened = session ? await openUrl(place, `iterm2:reveal?sessionid=${session}`) : undefined;
  return opened?.ok ? { ...opened, remark } : undefined;
}

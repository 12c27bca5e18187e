import { randomBytes } from "node:crypto";
import { constants } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { becomesTrue } from "../../system/wait";
import { processes } from "../../system/processes";
import { wrap, type Automation } from "../automation";
import { attempt, only, parseTable, scriptedBookmark, type Attempt, type Driver } from "../driver";
import { isIn, type Place } from "../place";

export const APP = { name: "Ghostty", id: "com.mitchellh.ghostty" };
const MARKER_MS = 1000;

const FIELDS = ["id", "folder", "title"] as const;
type Surface = Record<(typeof FIELDS)[number], string>;

const listing = (fields: string) =>
  wrap(
    APP,
    `set found to ""\nrepeat with t in terminals\nset found to found & (id of t) & gap & ${fields} & linefeed\nend repeat\nreturn found`,
  );

export const SCRIPTS = {
  list: listing("(working directory of t) & gap & (name of t)"),
  // A separate script, since Ghostty up to 1.3.1 has no `tty` property and fails on it.
  ttys: listing("(tty of t)"),
  focus: wrap(APP, "focus (first terminal whose id is wanted)"),
  front: wrap(APP, "return id of focused terminal of selected tab of front window"),
  open: wrap(
    APP,
    `set cfg to new surface configuration
set initial input of cfg to wanted & linefeed
new window with configuration cfg
activate`,
    { launch: true },
  ),
};

const NOT_SCRIPTABLE = "reaching a tab needs Ghostty 1.3 with macos-applescript on";

/** The terminal that `mark` last found for each tty. Background checks use it, since they must not call `mark`. */
const marked = new Map<string, { pid?: number; id: string }>();

const select = async (id: string, automation: Automation, isSure = true) =>
  attempt(await automation.tell(APP, SCRIPTS.focus, id), isSure);

const bookmark = scriptedBookmark(APP, "pane", SCRIPTS.front, select);

export const ghostty: Driver = {
  layer: "terminal",
  platform: "darwin",
  program: "ghostty",
  variables: ["TERM_PROGRAM"],
  opener: { name: "ghostty", args: ["-e"], script: { app: APP, source: SCRIPTS.open } },
  bookmark: () => bookmark,
  async find(place, automation) {
    if (!(await isIn(place, /\/Ghostty\.app\//, (env) => env.TERM_PROGRAM === "ghostty"))) return undefined;

    // A tab that a check has identified is not looked for again.
    let sure: string | undefined;
    async function ownId(asker: Automation) {
      if (sure) return sure;
      const [listed, ttys] = await Promise.all([SCRIPTS.list, SCRIPTS.ttys].map((script) => asker.peek(APP, script)));
      sure = (await identify(place, parseTable(FIELDS, listed ?? ""), ttys)).id;
      return sure;
    }

    async function focus(): Promise<Attempt> {
      if (sure) return select(sure, automation);
      const listed = await automation.tell(APP, SCRIPTS.list);
      if (!listed.ok) return listed.isBlocked ? listed : { ok: false, error: `${NOT_SCRIPTABLE} (${listed.error})` };
      const surfaces = parseTable(FIELDS, listed.stdout);
      // With macos-applescript off, Ghostty raises no error: it lists nothing.
      if (!surfaces.length) return { ok: false, error: NOT_SCRIPTABLE };
      const ttys = await automation.peek(APP, SCRIPTS.ttys);
      const { id, likely } = await identify(place, surfaces, ttys);
      sure = id ?? (ttys === undefined ? await mark(place, surfaces, automation) : undefined);
      const target = sure ?? likely;
      if (!target) return { ok: false, error: "Beckon cannot tell which tab of Ghostty it is in" };
      return select(target, automation, !!sure);
    }

    async function isInFront() {
      const [front, own] = await Promise.all([automation.peek(APP, SCRIPTS.front), ownId(automation)]);
      return !!front && front === own;
    }

    return {
      reach: "pane",
      name: "its tab in Ghostty",
      caveat: automation.caveat(APP),
      bookmark: { ...bookmark, ownId },
      focus,
      isInFront,
    };
  },
};

/** Finds the tab by tty, or else by folder and title. A folder's only tab is just `likely`: it may be a shell. */
async function identify({ tty = "", lineage: [own], cwd, title }: Place, surfaces: Surface[], ttys?: string) {
  if (tty && ttys !== undefined) return { id: parseTable(["id", "tty"], ttys).find((each) => each.tty === tty)?.id };
  const last = marked.get(tty);
  if (last?.pid === own?.pid && surfaces.some(({ id }) => id === last?.id)) return { id: last?.id };

  const folder = (own && (await processes.openFiles(own.pid)).cwd) ?? cwd;
  const here = surfaces.filter((surface) => surface.folder === folder);
  // A plain shell's tab may be named after the folder. An agent's title may look like "* title" or "title | more".
  const isTitled = (surface: Surface) =>
    title !== basename(folder ?? "") &&
    surface.title.split(" | ").some((part) => part === title || part.replace(/^\S /u, "") === title);
  return { id: only(here.filter(isTitled))?.id, likely: only(here)?.id };
}

/** Reports a made-up working directory on the tty, sees which terminal takes it, and puts the true one back. */
async function mark({ tty, lineage: [own], cwd }: Place, before: Surface[], automation: Automation) {
  if (!tty) return undefined;
  const marker = `/beckon-${randomBytes(8).toString("hex")}`;
  const flag = constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK;
  const announce = (folder: string) =>
    writeFile(tty, `\x1b]7;file://localhost${pathToFileURL(folder).pathname}\x07`, { flag }).then(
      () => true,
      () => false,
    );

  let id: string | undefined;
  async function isTaken() {
    const surfaces = parseTable(FIELDS, (await automation.peek(APP, SCRIPTS.list)) ?? "");
    id = surfaces.find(({ folder }) => folder === marker)?.id;
    return id !== undefined;
  }
  if (!(await announce(marker))) return undefined;
  await becomesTrue(isTaken, MARKER_MS);
  await announce(before.find((surface) => surface.id === id)?.folder || (cwd ?? "/"));
  if (id) marked.set(tty, { pid: own?.pid, id });
  return id;
}

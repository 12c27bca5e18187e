import { excerpt } from "../../../shared/text";
import { findOnAgentsPath, outputOf, run } from "../../system/run";
import { attempt, only, type Bookmark, type Driver } from "../driver";
import type { Variables } from "../place";
import { hasNoTabs } from "./plain";

export const displayOf = ({ DISPLAY = "", XAUTHORITY, PATH = "" }: Record<string, string>) => ({
  DISPLAY,
  PATH,
  ...(XAUTHORITY && { XAUTHORITY }),
});

/** Any terminal on X11: the window of the nearest ancestor that has one. */
export const x11: Driver = {
  layer: "desktop",
  platform: "linux",
  variables: ["DISPLAY", "XAUTHORITY", "WINDOWID"],
  bookmark: (env) => (env.DISPLAY ? bookmarkOf(env) : undefined),
  async find({ lineage, owner, ...place }) {
    const env = (await place.env()) ?? {};
    if (!env.DISPLAY || !lineage.length) return undefined;
    if (!(await findOnAgentsPath("xdotool", env.PATH))) return { obstacle: "raising a window needs xdotool" };
    const list = (...query: string[]) => place.share(`x11 ${env.DISPLAY} ${query}`, () => listWindows(env, ...query));

    // Whatever shares the agent's tty is inside the terminal.
    for (const { pid, command } of lineage.filter(({ tty }) => !tty || tty !== lineage[0]?.tty)) {
      const owned = await list("search", "--pid", `${pid}`);
      if (!owned.length) continue;
      const name = excerpt(command);
      const window =
        owned.find((id) => id === env.WINDOWID) ??
        only(owned) ??
        only(await list("search", "--onlyvisible", "--pid", `${pid}`));
      if (!window) return { obstacle: `Beckon cannot tell which window of ${name} it is in` };
      return {
        reach: "window",
        name,
        isWhole: pid === owner?.pid && hasNoTabs(command),
        bookmark: { ...bookmarkOf(env), ownId: () => window },
        focus: () => activate(window, env),
        isInFront: async () => (await list("getactivewindow")).includes(window),
      };
    }
    return undefined;
  },
};

const activate = async (window: string, env: Variables) =>
  attempt(await run("xdotool", ["windowactivate", "--sync", window], { env: displayOf(env) }));

const listWindows = async (env: Variables, ...query: string[]): Promise<string[]> =>
  (await outputOf("xdotool", query, { env: displayOf(env) })).split("\n").filter(Boolean);

const bookmarkOf = (env: Variables): Bookmark => ({
  key: `x11 ${env.DISPLAY}`,
  async read() {
    const [id] = await listWindows(env, "getactivewindow");
    return id ? { id, reach: "window", name: "your window", restore: () => activate(id, env) } : undefined;
  },
});

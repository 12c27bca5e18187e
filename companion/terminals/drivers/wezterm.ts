import * as z from "zod";
import { parseJson } from "../../../shared/text";
import { run } from "../../system/run";
import { attempt, only, type Driver, type Spot } from "../driver";
import { isIn, searchPathOf } from "../place";

const panes = z.array(z.object({ pane_id: z.int(), window_id: z.int(), tty_name: z.string().nullish() })).catch([]);
const clients = z.array(z.object({ focused_pane_id: z.int().nullish() })).catch([]);

export const wezterm: Driver = {
  layer: "terminal",
  program: "wezterm-gui",
  variables: ["WEZTERM_PANE", "WEZTERM_UNIX_SOCKET"],
  opener: { name: "wezterm", args: ["start", "--"] },
  async find(place) {
    if (!(await isIn(place, /(^|\/)wezterm[^/]*$/, (env) => env.WEZTERM_PANE))) return undefined;
    const { tty } = place;
    const env = (await place.env()) ?? {};
    const PATH = searchPathOf(place, env);
    const own = { PATH, ...(env.WEZTERM_UNIX_SOCKET && { WEZTERM_UNIX_SOCKET: env.WEZTERM_UNIX_SOCKET }) };
    // Without --no-auto-start, `wezterm cli` would start a server if it found none.
    const cli = (...args: string[]) => run("wezterm", ["cli", "--no-auto-start", ...args], { env: own });

    const key = `wezterm ${env.WEZTERM_UNIX_SOCKET}`;
    const listed = await place.share(`${key} panes`, () => cli("list", "--format", "json"));
    if (!listed.ok) return { obstacle: listed.error };
    const all = panes.parse(parseJson(listed.stdout));
    const pane = all.find(({ pane_id, tty_name }) =>
      tty && tty_name ? tty_name === tty : `${pane_id}` === env.WEZTERM_PANE,
    );
    if (!pane) return { obstacle: "WezTerm does not list its pane" };
    // `activate-pane` does not raise a window, so with several windows the wrong one may stay in front.
    const isAlone = all.every(({ window_id }) => window_id === pane.window_id);
    const activate = async (id: string) => attempt(await cli("activate-pane", "--pane-id", id), isAlone);

    async function read(): Promise<Spot | undefined> {
      const listed = await cli("list-clients", "--format", "json");
      const found = listed.ok ? clients.parse(parseJson(listed.stdout)) : [];
      const id = only([...new Set(found.map(({ focused_pane_id }) => focused_pane_id))])?.toString();
      return id ? { id, reach: "pane", name: "your pane in WezTerm", restore: () => activate(id) } : undefined;
    }

    const id = `${pane.pane_id}`;
    return {
      reach: "pane",
      name: "its pane in WezTerm",
      bookmark: { key, read, ownId: () => id },
      focus: () => activate(id),
      isInFront: async () => (await place.share(`${key} front`, read))?.id === id,
    };
  },
};

import * as z from "zod";
import { parseJson } from "../../../shared/text";
import { processes } from "../../system/processes";
import { run, type Outcome } from "../../system/run";
import { attempt, type Driver, type Spot } from "../driver";
import { isIn, searchPathOf, type Place } from "../place";

const OFF =
  "kitty's remote control is off: set `allow_remote_control socket-only` and `listen_on unix:/tmp/kitty` in kitty.conf";

/** The listing also holds each window's environment, which is dropped here. */
const focused = { is_focused: z.boolean(), is_active: z.boolean().optional() };
const window = z.object({ ...focused, id: z.int(), pid: z.int().nullish() });
const tab = z.object({ ...focused, windows: z.array(window) });
const listing = z.array(z.object({ ...focused, platform_window_id: z.int().nullish(), tabs: z.array(tab) }));

export const kitty: Driver = {
  layer: "terminal",
  program: "kitty",
  variables: ["KITTY_LISTEN_ON", "KITTY_WINDOW_ID"],
  opener: { name: "kitty" },
  async find(place) {
    if (!(await isIn(place, /(^|\/)kitty$/, (env) => env.KITTY_WINDOW_ID))) return undefined;
    const { lineage } = place;
    const env = await place.env();
    const socket = env ? env.KITTY_LISTEN_ON : await servedSocket(place);
    if (!socket?.startsWith("unix:")) return { obstacle: OFF };
    const PATH = searchPathOf(place, env);
    const kitty = (...args: string[]) => run("kitty", ["@", "--to", socket, ...args], { env: { PATH } });

    const listed = await place.share(`kitty ${socket}`, () => kitty("ls"));
    if (!listed.ok) return { obstacle: /remote control/i.test(listed.error) ? OFF : listed.error };
    const found = windowsIn(listed).find(({ window: { id, pid } }) =>
      lineage.length ? lineage.some((each) => each.pid === pid) : `${id}` === env?.KITTY_WINDOW_ID,
    );
    if (!found) return { obstacle: "kitty does not list its tab" };
    const focus = async (id: string) => attempt(await kitty("focus-window", "--match", `id:${id}`));

    function spotIn(outcome: Outcome): Spot | undefined {
      // Unlike `is_focused`, `is_active` still holds while a launcher has the keyboard. An older kitty lacks it.
      const front = windowsIn(outcome).find((each) =>
        Object.values(each).every(({ is_active, is_focused }) => is_active ?? is_focused),
      );
      const id = `${front?.window.id}`;
      return front && { id, reach: "pane", name: "your tab in kitty", restore: () => focus(id) };
    }

    return {
      reach: "pane",
      name: "its tab in kitty",
      window: found.os.platform_window_id?.toString(),
      bookmark: {
        key: `kitty ${socket}`,
        listed: spotIn(listed),
        read: () => kitty("ls").then(spotIn),
        ownId: () => `${found.window.id}`,
      },
      focus: () => focus(`${found.window.id}`),
      // The active window of a hidden tab also calls itself focused.
      isInFront: async () => Object.values(found).every(({ is_focused }) => is_focused),
    };
  },
};

const windowsIn = (listed: Outcome) =>
  (listing.safeParse(listed.ok && parseJson(listed.stdout)).data ?? []).flatMap((os) =>
    os.tabs.flatMap((tab) => tab.windows.map((window) => ({ os, tab, window }))),
  );

/** The socket that kitty listens on, for a process whose variables are hidden, such as `ssh` on macOS. */
async function servedSocket({ owner }: Place): Promise<string | undefined> {
  const [path] = owner ? (await processes.openFiles(owner.pid)).sockets : [];
  return path && `unix:${path}`;
}

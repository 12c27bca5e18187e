import { menuBarFetch, type Method } from "../../shared/methods";
import { PROTOCOL_VERSION, type Snapshot } from "../../shared/protocol";
import { RELEASE } from "../../shared/release";
import type { MenuBar } from "../alerts/menu-bar";
import type { SessionDirectory } from "../feed/directory";
import type { Feed } from "../feed/feed";
import type { RunScript } from "../terminals/automation";
import { route } from "./forward";
import { checkCall, type Handlers } from "./handlers";

/** What a snapshot says apart from its sessions. */
export type Notes = Pick<Snapshot, "problems" | "limits" | "pausedUntil" | "silenced">;

/** What the server offers to one kind of client: a snapshot of one directory, and the methods on it. */
export function createApi(
  feed: Feed,
  directory: SessionDirectory,
  handlers: Handlers,
  notes: () => Notes,
  menuBar: MenuBar,
) {
  const routed = route<Method>(handlers, directory);
  const snapshot = (): Snapshot => ({
    type: "snapshot",
    version: PROTOCOL_VERSION,
    release: RELEASE,
    sessions: directory.rows(),
    ended: directory.ended(),
    ...notes(),
  });

  return {
    snapshot,
    /** Call for a new client. After the machine has slept, a row may be outdated before any timer has fired. */
    refresh: feed.flush,

    async call(name: string, given: unknown, inClient?: RunScript): Promise<unknown> {
      const { method, params } = checkCall(name, given);
      return routed(method, params, inClient);
    },

    /** Notes the deeplink that wakes the menu bar, and returns a snapshot. An invalid deeplink is ignored. */
    fetchForMenuBar(given: unknown): Snapshot {
      feed.flush();
      const registration = menuBarFetch.safeParse(given).data;
      if (registration) menuBar.fetched(registration.deeplink, registration.byUser);
      return snapshot();
    },
  };
}

export type Api = ReturnType<typeof createApi>;

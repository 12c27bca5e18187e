import type { Terminal } from "../sessions/evidence";
import { serverOf } from "./hosts/tmux";
import { locate, type Place } from "./place";

/** What a process shows in its tmux pane. */
export interface Screen {
  title: string;
  text(): Promise<string | undefined>;
}

/** Returns a function that gives, by pid, the screen of each terminal that is a pane. It asks each server once. */
export function createScreenReader() {
  let places = new Map<string, Place>();

  return async function readScreens(terminals: Terminal[]): Promise<Map<number, Screen>> {
    const located = terminals.map(async (terminal) => {
      const key = JSON.stringify(terminal.process);
      return [key, places.get(key) ?? (await locate(terminal))] as const;
    });
    places = new Map((await Promise.all(located)).filter(([, { lineage }]) => lineage.length));

    const listings = new Map<string, string[]>();
    const screens = new Map<number, Screen>();
    for (const place of places.values()) {
      const [server, own] = [serverOf(place), place.lineage[0]];
      if (!server || !own?.tty) continue;
      if (!listings.has(server.socket)) {
        const listing = await server.tmux("list-panes", "-a", "-F", "#{pane_tty}\t#{pane_id}\t#{pane_title}");
        listings.set(server.socket, listing.ok ? listing.stdout.split("\n") : []);
      }
      const line = listings.get(server.socket)?.find((each) => each.startsWith(`${own.tty}\t`));
      const [, pane, title = ""] = line?.split("\t") ?? [];
      if (!pane) continue;
      const text = () => server.tmux("capture-pane", "-p", "-t", pane).then((got) => (got.ok ? got.stdout : undefined));
      screens.set(own.pid, { title: title.trim(), text });
    }
    return screens;
  };
}

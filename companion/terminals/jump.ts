import type { Jump } from "../../shared/protocol";
import type { Facts, Terminal } from "../sessions/evidence";
import { probe } from "../system/processes";
import { locate, unreached } from "./host";
import { HOSTS } from "./index";

/** tmux can be attached from inside tmux, and even from inside itself. */
const MAX_DEPTH = 4;

/** Brings a session into view, resolving everything now: panes move, and clients come and go. */
export async function jump({ terminal, resumeCommand }: Facts): Promise<Jump> {
  if (terminal?.missing === "unsure")
    return unreached("Beckon cannot tell which of several terminals it is in", resumeCommand);
  if (!terminal || terminal.missing || (terminal.process && (await probe(terminal.process)) === "gone")) {
    return unreached("it has no terminal", resumeCommand);
  }
  return (await focus(terminal, MAX_DEPTH)) ?? unreached("its terminal is not one that Beckon can raise");
}

async function focus(terminal: Terminal, depth: number): Promise<Jump | undefined> {
  const place = await locate(terminal);
  for (const host of HOSTS) {
    const step = await host.focus(place);
    if (!step) continue;
    const { outer, ...inner } = step;
    if (!outer || depth === 1) return inner;
    const around = await focus(outer, depth - 1);
    if (!around) return { ...inner, reason: `${inner.reason}; its terminal was not raised` };
    return { ...inner, reason: `${inner.reason}${around.reached === "none" ? ", but" : " in"} ${around.reason}` };
  }
  return undefined;
}

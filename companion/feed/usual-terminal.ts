import type { Terminal } from "../sessions/evidence";
import { createAlarm } from "../system/clock";
import type { Terminals } from "../terminals/terminals";
import type { Feed } from "./feed";

/** Sessions often appear together, and on macOS each look starts programs. */
const GATHER_MS = 200;

/** Has the terminal of the newest session noted, so that a new window can open in it after that session has ended. */
export function followUsualTerminal({ ledger, subscribe, clock }: Feed, terminals: Terminals, signal: AbortSignal) {
  const known = new Set(ledger.all().map(({ id }) => id));
  let newest: Terminal | undefined;
  const noteAfter = createAlarm(clock, signal, () => newest && terminals.noteUsual(newest));

  subscribe(({ local, evidence }) => {
    for (const { session, row } of local) if (!row) known.delete(session.id);
    for (const { session: id } of evidence) {
      const terminal = ledger.get(id)?.facts.terminal;
      if (!terminal?.process || known.has(id)) continue;
      known.add(id);
      newest = terminal;
      noteAfter(GATHER_MS);
    }
  });
}

import { BeckonError } from "../../shared/errors";
import type { Row } from "../../shared/protocol";
import { excerpt } from "../../shared/text";
import type { Ledger } from "../sessions/ledger";
import type { Session } from "../sessions/session";

export function findSession(ledger: Ledger, name: string): { row: Row; session: Session } {
  const row = ledger.row(name) ?? findByPrefix(ledger.rows(), name);
  const session = row && ledger.get(row.id);
  if (session) return { row, session };
  throw new BeckonError(
    "no-session",
    `There is no session "${excerpt(name, 60)}".`,
    "It may have ended. See `beckon list`.",
  );
}

/** People type the start of an id, with or without the agent's name. */
function findByPrefix(rows: Row[], prefix: string): Row | undefined {
  const matches = rows.filter(({ id, agent }) => id.startsWith(prefix.includes(":") ? prefix : `${agent}:${prefix}`));
  if (matches.length < 2) return matches[0];
  const ids = matches.map(({ id }) => id).join(", ");
  throw new BeckonError(
    "ambiguous",
    `"${prefix}" fits ${matches.length} sessions.`,
    `Name one of ${excerpt(ids, 400)}.`,
  );
}

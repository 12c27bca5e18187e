import type { Row } from "../../shared/protocol";
import { compareRows } from "../../shared/sessions";
import type { Listed } from "../alerts/policy";
import type { Remotes } from "../remotes/remotes";
import { remoteWay } from "../remotes/way";
import type { Ledger } from "../sessions/ledger";
import type { Terminals, Way } from "../terminals/terminals";

/** The sessions that one audience is shown. */
export interface Board {
  /** In list order. */
  rows(): Row[];
  get(id: string): Listed | undefined;
  /** `overSsh` is given by another machine, and lists the ports of its connections to this one. */
  wayTo(id: string, overSsh?: number[]): Way;
}

/** This machine's alone. */
export const ownBoard = (ledger: Ledger, terminals: Terminals): Board => ({
  rows: ledger.rows,
  get(id) {
    const session = ledger.get(id);
    return session && { session, row: ledger.row(id) };
  },
  wayTo: (id, overSsh) => terminals.wayTo({ ...ledger.get(id)?.facts, overSsh }),
});

/** With those of the machines that it follows. */
export const wholeBoard = (own: Board, remotes: Remotes, terminals: Terminals): Board => ({
  rows: () => [...own.rows(), ...remotes.rows()].sort(compareRows),
  get: (id) => own.get(id) ?? remotes.get(id),
  wayTo(id, overSsh) {
    const [follower, mirrored] = [remotes.followerOf(id), remotes.get(id)];
    return follower && mirrored ? remoteWay(follower, mirrored.original.id, terminals) : own.wayTo(id, overSsh);
  },
});

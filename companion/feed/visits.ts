import type { Row } from "../../shared/protocol";
import type { Services } from "../config/services";
import { createAlarm } from "../system/clock";
import { readProcessTable, type ProcessTable } from "../system/processes";
import type { SessionDirectory } from "./directory";
import type { Feed } from "./feed";

const SHORTEST_PAUSE_MS = 1000;
/** A visit that is shorter than a pause can be missed. */
const LONGEST_PAUSE_MS = 4000;
/** A look that fails also says that the session is not in view, so one is not enough. */
const LOOKS_TO_LEAVE = 2;

/** A wait that the user has been to, and how many looks since then have not found them there. */
interface Visit {
  since: number;
  absences: number;
}

const isUnconfirmedWait = ({ state, unconfirmed }: Row) => state === "waiting" && unconfirmed;

/** Dismisses an unconfirmed wait once the user has been to its terminal and left. Nothing runs while there is none. */
export function watchVisits(
  feed: Pick<Feed, "subscribe">,
  directory: SessionDirectory,
  dismiss: (session: string) => Promise<unknown>,
  { clock, config, signal }: Services,
) {
  const visits = new Map<string, Visit>();
  const lookAfter = createAlarm(clock, signal, look);
  const unconfirmed = () => directory.rows().filter(isUnconfirmedWait);
  const awayMs = () => config()["alerts.awaySeconds"] * 1000;
  let isWatching = false;

  function noteVisit({ id, since, unconfirmed }: Row) {
    if (unconfirmed) visits.set(id, { since, absences: 0 });
  }

  async function lookAt(row: Row, table: ProcessTable) {
    const target = directory.jumpTarget(row.id);
    const visit = visits.get(row.id);
    if (visit?.since !== row.since) {
      // A user who walked away before the dialog opened has not been to it, though its terminal is in front.
      if (await target.isInView(table, Math.min(clock.now() - row.since, awayMs()))) noteVisit(row);
      return;
    }
    // Someone who is reading gives no input, and has not left.
    visit.absences = (await target.isInView(table, Infinity)) ? 0 : visit.absences + 1;
    if (visit.absences >= LOOKS_TO_LEAVE && directory.get(row.id)?.row?.since === row.since) await dismiss(row.id);
  }

  async function look() {
    const table = readProcessTable();
    // If the session has ended, or its machine cannot be reached, the next look tries again.
    for (const row of unconfirmed()) await lookAt(row, table).catch(() => {});
    const rows = unconfirmed();
    for (const id of visits.keys()) if (!rows.some((row) => row.id === id)) visits.delete(id);
    isWatching = rows.length > 0;
    if (!isWatching) return;
    const ageMs = visits.size ? 0 : clock.now() - Math.max(...rows.map(({ since }) => since));
    lookAfter(Math.min(SHORTEST_PAUSE_MS + ageMs / 60, LONGEST_PAUSE_MS));
  }

  feed.subscribe(({ local, remote }) => {
    if (isWatching || ![...local, ...remote].some(({ row }) => row && isUnconfirmedWait(row))) return;
    isWatching = true;
    lookAfter(SHORTEST_PAUSE_MS);
  });
  return { noteVisit };
}

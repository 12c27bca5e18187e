import type { Row } from "../../shared/protocol";
import { describeActivity, describePlace, describeReason } from "../../shared/wording";
import type { Change } from "../sessions/ledger";
import type { Config } from "../system/config";

/** Lets the hook say what is being asked, and lets another hook answer it, before anyone is called. */
export const SETTLE_MS = 500;

export type AlertKind = "waiting" | "finished" | "failed";

/** Something to tell the user once. Its time is its identity. */
interface Occasion {
  kind: AlertKind;
  at: number;
}

export interface Memory {
  /** The last occasion of each kind that has been dealt with. */
  told: Partial<Record<AlertKind, number>>;
  /** Whether the session has a banner up. */
  up: boolean;
}

export interface Decision {
  memory: Memory;
  withdraw: boolean;
  show?: AlertKind;
  /** When to decide again. */
  dueAt?: number;
}

/** One alert for one wait or one turn, and a banner only for as long as that lasts. */
export function decide(memory: Memory, change: Change, config: Config, now: number): Decision {
  const occasion = occasionOf(change);
  const quiet = { memory: { ...memory, up: false }, withdraw: memory.up };
  if (!occasion) return quiet;

  const { kind, at } = occasion;
  const wanted = config[`alerts.${kind}`] && !change.row?.muted;
  if (memory.told[kind] === at) return wanted && isLatest(memory, at) ? { memory, withdraw: false } : quiet;
  if (kind === "waiting" && at <= now && now < at + SETTLE_MS) return { ...quiet, dueAt: at + SETTLE_MS };
  // An occasion that passes in silence stays silent: unmuting does not replay it.
  const told = { ...memory.told, [kind]: at };
  return { memory: { told, up: wanted }, withdraw: memory.up, show: wanted ? kind : undefined };
}

const isLatest = ({ told }: Memory, at: number): boolean => Object.values(told).every((other) => other <= at);

function occasionOf({ row, session }: Change): Occasion | undefined {
  if (row?.state === "waiting") return { kind: "waiting", at: row.since };
  const end = session.turn?.end;
  if (!row?.unseen || !end) return undefined;
  return { kind: end.reason === "failed" ? "failed" : "finished", at: end.at };
}

export const wordAlert = (row: Row): { title: string; subtitle: string; body: string } => ({
  title: `${describeReason(row)}: ${row.title}`,
  subtitle: describePlace(row),
  body: describeActivity(row) || describeReason(row),
});

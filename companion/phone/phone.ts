import { toProblem } from "../../shared/errors";
import type { Row } from "../../shared/protocol";
import { countsAsWaiting } from "../../shared/sessions";
import type { Board } from "../server/board";
import type { Handlers } from "../server/clients";
import type { Config } from "../system/keys";
import { LONGEST_TIMER_MS } from "../system/pace";
import type { Problems } from "../system/problems";
import { createButtons, unguessable } from "./buttons";
import { clear, publish, retryDelay, type Account } from "./ntfy";
import { wordPush } from "./wording";

/** What has been done about one session's wait. */
export interface Pushed {
  /** When the wait began, by the clock of its own machine. */
  wait: number;
  /** Names this machine's push. With none, the wait is another machine's to push. */
  sequence?: string;
  isSent?: boolean;
  /** The request that the push shows. */
  request?: string;
}

interface Options {
  stored: Record<string, Pushed>;
  board: Board;
  handlers(): Pick<Handlers, "getRequest" | "answer" | "claimPush">;
  mayReturn(session: string): boolean;
  pausedUntil(): number | undefined;
  config(): Config;
  problems: Problems;
  save(): void;
  signal: AbortSignal;
}

/** Pushes each wait that lasts, once, and clears it when it ends. It works alone, so a slow server holds up nothing. */
export function createPhone({
  stored,
  board,
  handlers,
  mayReturn,
  pausedUntil,
  config,
  problems,
  save,
  signal,
}: Options) {
  const pushes = new Map(Object.entries(stored));
  const buttons = createButtons((button) => handlers().answer(button), problems);
  const account = (): Account => ({ url: config()["phone.url"], token: config()["phone.token"] });
  const settings = () => JSON.stringify([account(), config()["phone.approve"]]);
  const waitOf = ({ id, since }: Row) => since - (board.get(id)?.clockOffset ?? 0);
  let inForce = settings();
  let [failures, retryAt] = [0, 0];
  let timer: NodeJS.Timeout | undefined;
  let isWorking = false;

  function note(id: string, pushed?: Pushed) {
    if (pushed) pushes.set(id, pushed);
    else pushes.delete(id);
    save();
  }

  /** A row in doubt may still be waiting. */
  function isOver(id: string, { wait }: Pushed): boolean {
    const row = board.get(id)?.row;
    if (!row) return !mayReturn(id);
    return row.state !== "stale" && (row.state !== "waiting" || waitOf(row) !== wait);
  }

  function dueAt(row: Row): number {
    const pushed = pushes.get(row.id);
    // Where several dialogs are open, answering the one that was shown brings on the next.
    const hasMovedOn = pushed?.request && row.requests.length && !row.requests.some(({ id }) => id === pushed.request);
    if (pushed && (!pushed.sequence || (pushed.isSent && !hasMovedOn))) return Infinity;
    return Math.max(row.since + config()["phone.delaySeconds"] * 1000, pausedUntil() ?? 0);
  }

  async function push(row: Row) {
    const { id: session, host, requests } = row;
    const [wait, settled] = [waitOf(row), settings()];
    if (host && !pushes.has(session) && !(await handlers().claimPush({ session })).granted)
      return note(session, { wait });

    const request = config()["phone.approve"] ? requests[0]?.id : undefined;
    const pushed = { wait, request, sequence: pushes.get(session)?.sequence ?? unguessable() };
    // Noted first, so that a push that arrives without our knowing is replaced and cleared like any other.
    note(session, pushed);
    const isShown = request && requests[0]?.kind === "permission";
    const asked = isShown
      ? await Promise.resolve(handlers().getRequest({ request })).catch(() => undefined)
      : undefined;
    const { decisions, ...words } = wordPush(row, asked);
    const actions = asked && buttons.issue(account(), asked.id, decisions);
    await buttons.ready();
    if (isOver(session, pushed)) return;
    if (settings() !== settled) return buttons.keepOnly(() => false);
    await publish(account(), { ...words, actions, sequence_id: pushed.sequence });
    note(session, { ...pushed, isSent: true });
  }

  async function withdraw(id: string, { sequence }: Pushed) {
    if (sequence && account().url) await clear(account(), sequence);
    note(id);
  }

  /** The next thing to do, or else when there will be one. */
  function nextJob(): (() => Promise<void>) | number {
    const waits = account().url ? board.rows().filter(countsAsWaiting) : [];
    const over = [...pushes].find(([id, pushed]) => isOver(id, pushed));
    const due = waits.find((row) => dueAt(row) <= Date.now());
    if (!over && !due) return Math.min(...waits.map(dueAt));
    if (performance.now() < retryAt) return Date.now() + retryAt - performance.now();
    return () => (over ? withdraw(...over) : due ? push(due) : Promise.resolve());
  }

  async function work() {
    isWorking = true;
    let job = nextJob();
    for (; typeof job === "function" && !signal.aborted; job = nextJob()) {
      try {
        await job();
        failures = 0;
        problems.set("phone");
      } catch (error) {
        retryAt = performance.now() + retryDelay(error, ++failures);
        problems.set("phone", toProblem(error));
      }
    }
    isWorking = false;
    if (typeof job === "number" && job < Infinity) {
      timer = setTimeout(reconsider, Math.min(job - Date.now(), LONGEST_TIMER_MS)).unref();
    }
  }

  /** To be called whenever a row, a setting or the pause has changed. */
  function reconsider() {
    if (settings() !== inForce) {
      [inForce, failures, retryAt] = [settings(), 0, 0];
      buttons.keepOnly(() => false);
      problems.set("phone");
    }
    const open = [...pushes.keys()].flatMap((id) => board.get(id)?.row?.requests ?? []);
    buttons.keepOnly((request) => open.some(({ id }) => id === request));
    clearTimeout(timer);
    if (!isWorking && !signal.aborted) void work();
  }

  signal.addEventListener("abort", () => buttons.keepOnly(() => false));
  return {
    reconsider,
    memory: () => Object.fromEntries(pushes),
    /** Lets the first machine that asks push a wait of this one's, unless this one pushes its own. */
    grant(row: Row): boolean {
      if (account().url || row.state !== "waiting" || pushes.get(row.id)?.wait === row.since) return false;
      note(row.id, { wait: row.since });
      return true;
    },
  };
}

export type Phone = ReturnType<typeof createPhone>;

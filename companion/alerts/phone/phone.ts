import { toProblem } from "../../../shared/errors";
import type { Ask } from "../../../shared/methods";
import type { Row } from "../../../shared/protocol";
import { countsAsWaiting } from "../../../shared/sessions";
import type { Services } from "../../config/services";
import type { StoredState } from "../../config/state-file";
import type { SessionDirectory } from "../../feed/directory";
import { createAlarm, sleepOn } from "../../system/clock";
import { graceMs, MOST_SHOWN_APART } from "../policy";
import { createButtons, unguessable, type Button } from "./buttons";
import { ntfy, retryDelay, type Account, type PushServer } from "./ntfy";
import { wordPush, wordSharedPush } from "./wording";

const CLAIM_AGAIN_MS = 3000;
/** Changes of rows within this time are considered together, since considering them reads every row. */
const GATHER_MS = 100;

type Pushed = StoredState["pushes"][string];

interface Options {
  /** This companion's id. */
  id: string;
  stored: Record<string, Pushed>;
  directory: SessionDirectory;
  /** Calls a method on whichever machine has the request. */
  ask: Ask<"getRequest" | "answer">;
  isSilenced?(row: Row): boolean;
  pausedUntil(): number | undefined;
  server?: PushServer;
}

/** Pushes each long wait once, and clears the push when the wait ends. No other part waits for the server. */
export function createPhone(options: Options, { clock, config, problems, save, signal }: Services) {
  const { directory, ask, pausedUntil, isSilenced, server = ntfy } = options;
  const pushes = new Map(Object.entries(options.stored));
  const claiming = new Set<string>();
  const buttons = createButtons(server, answer, problems);
  const account = (): Account => ({ url: config()["phone.url"], token: config()["phone.token"] });
  const settings = () => JSON.stringify([account(), config()["phone.approve"]]);
  const waitOf = ({ id, since }: Row) => since - (directory.get(id)?.clockOffset ?? 0);
  let inForce = settings();
  let failures = 0;
  let retryAt = 0;
  const reconsiderAfter = createAlarm(clock, signal, reconsider);
  let isWorking = false;
  let isGathering = false;

  function note(id: string, pushed: Pushed) {
    pushes.set(id, pushed);
    save([id]);
  }

  function recover() {
    failures = 0;
    retryAt = 0;
    problems.set("phone");
  }

  /** Whether the pushed wait has ended or is snoozed. A stale row may still be waiting. */
  function isOver(id: string, { wait }: Pushed): boolean {
    const row = directory.get(id)?.row;
    if (!row) return !directory.mayReturn(id);
    return row.state !== "stale" && (row.state !== "waiting" || !!row.snoozedUntil || waitOf(row) !== wait);
  }

  /** Whether the wait has yet to be pushed by this machine. */
  function needsPush(row: Row): boolean {
    const pushed = pushes.get(row.id);
    if (!pushed) return !claiming.has(row.id);
    if (!pushed.sequence || isOver(row.id, pushed)) return false;
    // With several requests open, push the next once the pushed request has been answered.
    const hasMovedOn = pushed.request && row.requests.length && !row.requests.some(({ id }) => id === pushed.request);
    return !pushed.isSent || !!hasMovedOn;
  }

  function dueAt(row: Row): number {
    if (!needsPush(row)) return Infinity;
    const grace = graceMs(row, config()["phone.delaySeconds"], config()["phone.approve"]);
    return Math.max(row.since + grace, pausedUntil() ?? 0);
  }

  /** Asks a remote session's machine for the right to push its wait. Runs outside `work`, as the link may be slow. */
  async function claimPush(row: Row) {
    const session = row.id;
    const wait = waitOf(row);
    claiming.add(session);
    try {
      const origin = directory.originOf(session);
      const reply = await origin?.machine.request("claimPush", { session: origin.id, by: options.id });
      note(session, { wait, sequence: reply?.granted ? unguessable() : undefined });
    } catch {
      await sleepOn(clock, CLAIM_AGAIN_MS);
    }
    claiming.delete(session);
    reconsiderSoon();
  }

  async function answer(button: Button) {
    try {
      await ask("answer", button);
    } catch {
      // The user believes that the request is answered. If it is still open, push it again with new buttons.
      for (const [id, pushed] of pushes) if (pushed.request === button.request) note(id, { ...pushed, isSent: false });
      reconsider();
    }
  }

  const countWaitsIn = (sequence?: string) => [...pushes.values()].filter((each) => each.sequence === sequence).length;

  /** A wait's push replaces its last one, unless other waits share that. */
  function sequenceFor(session: string): string {
    const sequence = pushes.get(session)?.sequence;
    return sequence && countWaitsIn(sequence) === 1 ? sequence : unguessable();
  }

  async function push(row: Row) {
    const { id: session, requests } = row;
    const wait = waitOf(row);
    const settingsBefore = settings();
    const request = config()["phone.approve"] ? requests[0]?.id : undefined;
    const pushed = { wait, request, sequence: sequenceFor(session) };
    // Record the push before sending, so that it is replaced and cleared even if the server's reply is lost.
    note(session, pushed);
    const isShown = request && requests[0]?.kind === "permission";
    const asked = isShown ? await ask("getRequest", { request, brief: true }).catch(() => undefined) : undefined;
    const { decisions, ...words } = wordPush(row, asked);
    const actions = asked && buttons.issue(account(), asked.id, decisions);
    await buttons.ready();
    if (isOver(session, pushed)) return;
    if (settings() !== settingsBefore) return buttons.keepOnly(() => false);
    await server.publish(account(), { ...words, actions, sequence_id: pushed.sequence });
    Object.assign(pushed, { isSent: true });
    save([session]);
    recover();
  }

  /** One push for a burst of waits. It takes the id of the first one's push, which may have failed and yet arrived. */
  async function pushShared(rows: Row[]) {
    const ids = rows.map(({ id }) => id);
    const sequence = pushes.get(ids[0] ?? "")?.sequence ?? unguessable();
    for (const row of rows) pushes.set(row.id, { wait: waitOf(row), sequence });
    save(ids);
    await server.publish(account(), { ...wordSharedPush(rows), sequence_id: sequence });
    for (const id of ids) Object.assign(pushes.get(id) ?? {}, { isSent: true });
    save(ids);
    recover();
  }

  /** Forgets these waits, which have one push. That is cleared unless other waits share it. */
  async function withdraw(ids: string[], sequence?: string) {
    const isLast = countWaitsIn(sequence) === ids.length;
    if (isLast && sequence && account().url && (await server.clear(account(), sequence))) recover();
    for (const id of ids) pushes.delete(id);
    save(ids);
  }

  /** The next push or withdrawal, or else the time at which one will be due. */
  function nextJob(): (() => Promise<void>) | number {
    const now = clock.now();
    const waits = account().url ? directory.rows().filter((row) => countsAsWaiting(row) && !isSilenced?.(row)) : [];
    const dueBy = (time: number) => waits.filter((row) => dueAt(row) <= time);
    const isOurs = (row: Row) => !row.host || pushes.has(row.id);
    const soon = dueBy(now).length ? dueBy(now + config()["alerts.burstSeconds"] * 1000) : [];
    const wanted = soon.length > MOST_SHOWN_APART ? soon : dueBy(now);
    for (const row of wanted) if (!isOurs(row)) void claimPush(row);

    const burst = soon.filter((row) => isOurs(row) && !pushes.get(row.id)?.isSent);
    const due = dueBy(now).find(isOurs);
    const over = [...pushes].filter(([id, pushed]) => isOver(id, pushed));
    if (!over.length && !due) return Math.min(...waits.map(dueAt));
    if (clock.elapsed() < retryAt) return now + retryAt - clock.elapsed();
    if (burst.length > MOST_SHOWN_APART) return () => pushShared(burst);
    if (due) return () => push(due);
    const sequence = over[0]?.[1].sequence;
    const leaving = over.filter(([, pushed]) => pushed.sequence === sequence).map(([id]) => id);
    return () => withdraw(leaving, sequence);
  }

  async function work() {
    isWorking = true;
    let job = nextJob();
    for (; typeof job === "function" && !signal.aborted; job = nextJob()) {
      try {
        await job();
      } catch (error) {
        retryAt = clock.elapsed() + retryDelay(error, ++failures);
        problems.set("phone", toProblem(error));
      }
    }
    isWorking = false;
    if (typeof job === "number") reconsiderAfter(job - clock.now());
  }

  /** To be called whenever a row, a setting or the pause has changed. */
  function reconsider() {
    if (settings() !== inForce) {
      inForce = settings();
      buttons.keepOnly(() => false);
      recover();
    }
    const open = [...pushes.keys()].flatMap((id) => directory.get(id)?.row?.requests ?? []);
    buttons.keepOnly((request) => open.some(({ id }) => id === request));
    if (!isWorking && !signal.aborted) void work();
  }

  function reconsiderSoon() {
    if (isGathering) return;
    isGathering = true;
    clock.after(GATHER_MS, () => {
      isGathering = false;
      reconsider();
    });
  }

  signal.addEventListener("abort", () => buttons.keepOnly(() => false));
  return {
    reconsider,
    reconsiderSoon,
    stored: pushes,
    /** Lets the first machine that asks push a local wait, unless this machine sends pushes itself. */
    grant({ id, state, since }: Row, by: string): boolean {
      if (account().url || state !== "waiting") return false;
      if (pushes.get(id)?.wait !== since) note(id, { wait: since, by });
      // The same machine asks again if the reply was lost, and must get the same answer.
      return pushes.get(id)?.by === by;
    },
  };
}

export type Phone = ReturnType<typeof createPhone>;

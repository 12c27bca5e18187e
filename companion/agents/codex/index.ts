import { isAbsolute } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BRISK_MS, pace, SLOW_MS } from "../../system/pace";
import { createScreenReader } from "../../terminals/screens";
import type { Agent, Hook, Host, Observer } from "../agent";
import { callerOf } from "../caller";
import { parsePayload } from "../fields";
import { createAdapter, type Origin } from "./adapter";
import { followDaemon } from "./daemon";
import { findRollout, followFiles, homeOf } from "./files";
import { installer, usualHome } from "./installer";
import { isEvent, isOfConversation, notification, payload } from "./payload";
import { canonical, createCensus } from "./programs";
import { isBusy } from "./thread";
import { withoutActivity } from "./title";

/** A daemon that hangs must not hold up the companion's start. */
const START_MS = 1500;
const PLAN_MS = 750;
const SEARCH_MS = 900;

export const codex: Agent = { name: "codex", label: "Codex", installer, observe };

async function observe({ folders, sessions, config, report, signal }: Host): Promise<Observer> {
  const adapter = createAdapter({
    sessions,
    listHeadless: () => config()["list.headless"],
    usualHome: canonical(usualHome()),
  });
  const files = followFiles(adapter, report, signal);
  const census = createCensus();
  const readScreens = createScreenReader();
  const daemons = new Map<string, ReturnType<typeof followDaemon>>();
  let searchedAt = 0;
  let labels = "";
  /** At the start, terminals are looked at only once every thread is known. */
  let isListening = false;

  const terminals = pace(async (changedAfter) => {
    if (!adapter.threads().length) return (files.keepOnly([]), Infinity);
    const unseated = adapter.threads().filter((each) => !each.origin && !each.tui && (!each.abandoned || isBusy(each)));
    const isDue = Date.now() - searchedAt > SEARCH_MS || unseated.some(({ claimedAt = 0 }) => claimedAt >= searchedAt);
    const search = !searchedAt || (unseated.length > 0 && isDue);
    if (search) searchedAt = Date.now();
    const programs = await census.list(search);
    const tuis = programs.filter(({ role }) => role === "tui");
    const screens = await readScreens(tuis.map(({ pid, start }) => ({ process: { pid, start }, env: {} })));
    const withScreens = programs.map(async (program) => {
      const screen = screens.get(program.pid);
      return {
        ...program,
        title: screen?.title,
        text: adapter.awaitingPlan(program.pid) ? await screen?.text() : undefined,
      };
    });
    const seen = await Promise.all(withScreens);
    const last = labels;
    labels = seen.map(({ title = "" }) => withoutActivity(title)).join("\n");
    if (labels !== last) {
      // A terminal may have moved to another thread.
      for (const daemon of daemons.values()) void daemon.readUnknown();
      terminals.hurry();
    }
    for (const { id } of adapter.threads()) files.read(id);
    report(adapter.look(seen, Date.now(), changedAfter, searchedAt));

    const threads = adapter.threads();
    files.keepOnly(threads.map(({ id }) => id));
    if (threads.some(({ status, activity, working }) => !status && activity && (working || activity !== "none")))
      return BRISK_MS;
    return tuis.some(({ pid }) => screens.has(pid) && adapter.awaitingPlan(pid)) ? PLAN_MS : SLOW_MS;
  }, signal);

  function daemonOf(folder: string) {
    const home = canonical(folder);
    const daemon =
      daemons.get(home) ??
      followDaemon(
        home,
        {
          thread(record, isNew) {
            const isConversation = !record.parentThreadId && record.status?.type !== "notLoaded";
            if (isConversation) files.read(record.id, record.path, isNew);
            report(adapter.record(home, { ...record, cwd: record.cwd && canonical(record.cwd) }, isNew, Date.now()));
            if (isListening) void (isNew ? terminals.hurry() : terminals.now());
          },
          lost() {
            report(adapter.daemonLost(home, Date.now()));
            terminals.hurry();
          },
        },
        signal,
      );
    daemons.set(home, daemon);
    return daemon;
  }

  async function originOf({ env, at, parent }: Hook, rollout?: string): Promise<Origin & { home: string }> {
    const caller = await callerOf(parent);
    const chosen = env.CODEX_HOME && isAbsolute(env.CODEX_HOME) ? env.CODEX_HOME : homeOf(rollout);
    return { env, at, home: canonical(chosen ?? usualHome()), program: caller && (await census.examine(caller)) };
  }

  async function hook(hook: Hook) {
    const { event } = hook;
    if (event === "notify") {
      const said = parsePayload(notification, hook.payload);
      if (!isOfConversation(said)) return;
      const [id, origin] = [said["thread-id"], await originOf(hook)];
      if (adapter.threads().some((thread) => thread.id === id && thread.hooked)) return;
      files.read(id, files.has(id) ? undefined : findRollout(origin.home, id));
      report(adapter.notify({ ...said, cwd: said.cwd && canonical(said.cwd) }, origin));
    } else if (isEvent(event)) {
      const said = parsePayload(payload, hook.payload);
      const origin = await originOf(hook, said.transcript_path);
      // The rollout goes first: it says whether a reviewer answers this request, and whether this turn made a plan.
      if (!said.agent_id && event !== "SessionEnd") files.read(said.session_id, said.transcript_path);
      report(adapter.hook(event, { ...said, cwd: said.cwd && canonical(said.cwd) }, origin));
      const daemon = daemonOf(origin.home);
      if (/Prompt|Permission|Stop|Interrupt/.test(event)) daemon.recheck(said.agent_id ?? said.session_id);
    }
    if (!/ToolUse/.test(event)) terminals.hurry();
  }

  const homes = [usualHome(), ...installer.detect(), ...folders];
  for (const { id } of adapter.threads())
    files.read(id, homes.map((home) => findRollout(home, id)).find(Boolean), false);
  await Promise.race([
    Promise.all(homes.map((home) => daemonOf(home).ready)),
    sleep(START_MS, undefined, { ref: false }),
  ]);
  isListening = true;
  await terminals.now();
  return { hook };
}

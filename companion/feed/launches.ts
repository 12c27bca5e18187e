import { AGENTS } from "../agents/index";
import { isAgentsCommand, readLaunch, type LaunchRule } from "../agents/kit/launch";
import type { ProcessId } from "../sessions/evidence";
import type { Session } from "../sessions/session";
import { processes, readProcessTable, type ProcessTable } from "../system/processes";
import type { Feed } from "./feed";

/** Reads how each session's terminal started its agent, once, since that is gone by the time that it is resumed. */
export function followLaunches({ ledger, subscribe, report, clock }: Feed): void {
  /** For each session, the pid that was read. */
  const read = new Map(ledger.all().map(({ id, facts }) => [id, facts.launch && facts.terminal?.process?.pid]));

  async function note({ id, facts }: Session, inTerminal: ProcessId, table: ProcessTable) {
    const rule = AGENTS.find(({ name }) => name === facts.agent)?.launchRule;
    const started = rule && (await findStarted(inTerminal, rule, table));
    if (!started) return;
    const env = { ...(await processes.environment(started.pid)), ...facts.terminal?.env };
    const launch = readLaunch(rule, started.args, env, processes.splitsArguments);
    if (!ledger.get(id)) return;
    const { agent, agentSessionId } = facts;
    report([
      { type: "seen", facts: { agent, agentSessionId, launch }, session: id, source: "command line", at: clock.now() },
    ]);
  }

  subscribe(({ local, evidence }) => {
    for (const { session, row } of local) if (!row) read.delete(session.id);
    let table: ProcessTable | undefined;
    for (const { session: id } of evidence) {
      const session = ledger.get(id);
      const inTerminal = session?.facts.terminal?.process;
      if (!inTerminal || read.get(id) === inTerminal.pid) continue;
      read.set(id, inTerminal.pid);
      table ??= readProcessTable();
      void note(session, inTerminal, table);
    }
  });
}

/** The process that the user started. An agent's launcher may give its child other options, and keys from its own files. */
async function findStarted(inTerminal: ProcessId, rule: LaunchRule, table: ProcessTable) {
  let started: { pid: number; args: string[] } | undefined;
  for (const { pid, tty } of await table.lineage(inTerminal)) {
    // With no terminal, the options are those of an editor or an SDK, not the user's.
    if (!tty) break;
    const args = await table.args(pid);
    if (!isAgentsCommand(args, rule)) break;
    started = { pid, args };
  }
  return started;
}

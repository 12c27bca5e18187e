import { isAbsolute, resolve } from "node:path";
import type { Session } from "../../sessions/session";
import type { Agent, Hold, Observer, ObserverContext } from "../agent";
import { detectFolders } from "../install/detect";
import { createAdapter } from "./adapter";
import { answerable } from "./answers";
import { confirmation } from "./confirmation";
import { createControl, listenerOf } from "./control";
import { SCENES } from "./demo";
import { respond } from "./hook-output";
import { defaultFolder, install } from "./install";
import { launchRule } from "./launch";
import type { Payload } from "./payload";
import type { PidFile } from "./pid-file";
import { createRecovery } from "./recovery";
import { prepareRun, sweepRuns } from "./run";
import { createTeammateRouter } from "./teammates";
import { exchangeIn, findTranscript } from "./transcript";
import { watchPidFiles } from "./watcher";

export const claude: Agent = {
  name: "claude",
  label: "Claude Code",
  program: "claude",
  testedVersions: [{ from: "2.1.314", to: "2.1.358" }],
  install,
  launchRule,
  silencers: ["--bare", "--safe-mode", "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"],
  observe,
  // Even after "--", a single word would be taken for a subcommand.
  promptArgs: (prompt) => ["--", /\s/.test(prompt) ? prompt : `${prompt} `],
  variables:
    "CLAUDE_PID CLAUDE_CONFIG_DIR CLAUDE_PROJECT_DIR CLAUDE_CODE_ENTRYPOINT CLAUDE_CODE_SESSION_ATTENDED".split(" "),
  hookPrelude: `# Cursor runs Claude Code's hooks too, and may block a tool whose hook prints no JSON.
if [ "$1" = claude ] && [ -n "\${CURSOR_VERSION-}" ] && [ -z "\${CLAUDE_PID-}" ]; then
  cat >/dev/null 2>&1; echo '{}'; exit 0
fi`,
  usageHint: {
    advice: "On a subscription, Claude Code's limits come with its next reply, once Beckon reads its status line.",
    action: { name: "set-up", extra: "statusline" },
  },
  run: { prepare: prepareRun, cleanUp: sweepRuns },
  demo: SCENES,
};

async function observe(context: ObserverContext): Promise<Observer> {
  const { folders, clock, report, supervise, signal } = context;
  const adapter = createAdapter(context);
  const route = createTeammateRouter(context.sessions);
  const watchers = new Map<string, ReturnType<typeof watchPidFiles>>();

  function watch(folder: string) {
    const configDir = folder === defaultFolder() ? undefined : folder;
    async function take(pid: number, file?: PidFile, isDeleted?: boolean): Promise<boolean> {
      const lost = () => adapter.pidFileGone(pid, clock.now(), isDeleted);
      const read = () => !report(file ? adapter.pidFile({ ...file, configDir }, clock.now()) : lost());
      if (file && context.isDisconnected(folder)) return (report(lost()), false);
      return !!(await supervise(`pid file ${pid}.json`, read, lost));
    }
    if (!watchers.has(folder)) watchers.set(folder, watchPidFiles(folder, take, signal));
    return watchers.get(folder)?.ready;
  }

  await Promise.all([defaultFolder(), ...detectFolders(claude), ...folders].map(watch));
  const transcriptOf = ({ facts }: Session) => findTranscript([...watchers.keys()], facts.agentSessionId);
  function holdFor(id: string, key: string, payload: Payload): Hold | undefined {
    const session = context.sessions.get(id);
    if (!session) return undefined;
    const asked = {
      session: id,
      call: () => adapter.callsOf(session)?.idOf(key) ?? key,
      transcript: () => transcriptOf(session),
    };
    return { session: id, key, memo: payload, ...answerable(payload), confirm: confirmation(asked, context) };
  }

  return {
    ...createRecovery(context, transcriptOf, holdFor),
    control: createControl(context, adapter.isHosted),
    activity: (session) => adapter.callsOf(session)?.atWork(),
    recall: (session) => exchangeIn(transcriptOf(session)),
    forget(session) {
      adapter.forget(session);
      // After /clear or /resume the mod must ask again, under the new conversation's id.
      context.orders.expectNewName(listenerOf(session));
    },
    async hook(heard) {
      const hook = await route(heard);
      if (!hook) return undefined;
      const evidence = adapter.hook(hook);
      report(evidence);
      for (const watcher of watchers.values()) watcher.expectChange();
      const folder = hook.env.CLAUDE_CONFIG_DIR;
      if (folder && isAbsolute(folder)) void watch(resolve(folder));
      return respond(hook, evidence, { rowOf: adapter.rowOf, holdFor }, context);
    },
  };
}

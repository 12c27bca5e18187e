import type { Claim, Evidence, Terminal } from "../../sessions/evidence";
import type { Session } from "../../sessions/session";
import type { Hook, ObserverContext } from "../agent";
import { about, closed, toTitle } from "../kit/claims";
import { parsePayload } from "../kit/fields";
import { factsOf, type Conversation } from "./conversation";
import { interpret, isTyped } from "./events";
import { trackHosted } from "./hosted";
import { CARD, closeNotified } from "./notifications";
import { foreignPayload, isEvent, payload as payloadSchema, pidOf } from "./payload";
import type { PidFile } from "./pid-file";
import { createRoster } from "./roster";
import { hadTeamAtRest } from "./team";

const PID_FILE = "pid file";
const PROMPT_HOOK_LAG_MS = 1000;
/** How long after its start a session may have neither a status nor a hook. */
const START_MS = 5000;

/** Turns Claude Code's hooks and pid files into evidence. It does no I/O. */
export function createAdapter({ sessions, listHeadless }: ObserverContext) {
  const roster = createRoster(sessions);
  const files = new Map<number, PidFile>();
  const hosted = trackHosted();

  const isHidden = (entrypoint?: string) => entrypoint?.startsWith("sdk-") && !listHeadless();

  function fileOf({ pid, sessionId }: { pid?: number; sessionId: string }): PidFile | undefined {
    const file = pid ? files.get(pid) : undefined;
    return file?.sessionId === sessionId ? file : undefined;
  }

  function hook(heard: Hook): Evidence[] {
    const { event, payload: raw, env, at, late } = heard;
    if (!isEvent(event) || foreignPayload.safeParse(raw).success) return [];
    const payload = parsePayload(payloadSchema, raw);
    const { session_id: sessionId } = payload;
    const pid = pidOf(env);
    const attended = env.CLAUDE_CODE_SESSION_ATTENDED !== "0";
    const source = `${event} hook`;
    const known = roster.find(sessionId, pid);

    if (event === "SessionEnd") {
      // After /clear or /resume the process goes on with another conversation, whose row will replace this one.
      if (!known || (pid && (payload.reason === "clear" || payload.reason === "resume"))) return [];
      roster.retire(known);
      return about(known.id, [{ type: "ended" }], source, at);
    }
    if (!known) {
      const file = fileOf({ pid, sessionId });
      const isLate = roster.hasLeft(sessionId, pid) && event !== "SessionStart" && event !== "UserPromptSubmit";
      // Until its pid file is read, a spare (pre-started) process looks like a new background session.
      const maybeSpare = file ? file.spare : !attended && event === "SessionStart";
      if (isLate || maybeSpare || file?.parkedJobId || event === "HandOver") return [];
      if (isHidden(env.CLAUDE_CODE_ENTRYPOINT)) return (pid && hosted.hear(pid, heard), []);
    }

    const { conversation, succession } = roster.enter(sessionId, pid);
    conversation.isHeard = true;
    if (!payload.agent_id) conversation.cwd = payload.cwd ?? conversation.cwd;
    if (event === "UserPromptSubmit" && isTyped(payload)) conversation.firstPrompt ??= toTitle(payload.prompt);
    if (event === "SessionStart") conversation.startedEmpty = /^(startup|clear)$/.test(payload.source ?? "");
    if (event === "Interrupt") conversation.wasStopped = payload.reason === "stop";
    conversation.projectDir = env.CLAUDE_PROJECT_DIR ?? conversation.projectDir;
    conversation.configDir = env.CLAUDE_CONFIG_DIR ?? conversation.configDir;

    const inTerminal = attended || env.CLAUDE_CODE_ENTRYPOINT?.startsWith("sdk-");
    const terminal = inTerminal ? { process: pid ? { pid } : undefined, env } : undefined;
    const [file, statusBefore] = [fileOf(conversation), statusOf(conversation, at)];
    const claims = interpret(event, payload, { conversation, session: sessions.get(conversation.id), file, at, late });
    const happenedAt = event === "UserPromptSubmit" ? dateOfPrompt(conversation, at) : at;
    return [
      ...about(conversation.id, [seen(conversation, terminal), ...succession], source, at),
      ...statusBefore,
      ...about(conversation.id, claims, source, happenedAt),
      // The hook may have changed what a team's status means.
      ...statusOf(conversation, at).map((evidence) => ({ ...evidence, source, at })),
    ];
  }

  /** A prompt's hook can arrive after its whole turn, as when another hook blocks it. The pid file has the true time. */
  function dateOfPrompt(conversation: Conversation, heardAt: number): number {
    const { promptedAt = -Infinity } = fileOf(conversation) ?? {};
    const { turn } = sessions.get(conversation.id) ?? {};
    const earliest = Math.max(heardAt - PROMPT_HOOK_LAG_MS, turn?.end?.at ?? turn?.startedAt ?? 0);
    return promptedAt > earliest && promptedAt < heardAt ? promptedAt : heardAt;
  }

  function pidFile(file: PidFile, now: number): Evidence[] {
    const { pid, sessionId } = file;
    const last = files.get(pid);
    const unchanged = last?.sessionId === sessionId && last.start === file.start;
    files.set(pid, file);
    if (file.parkedJobId) {
      // This process has sent its conversation to the background. Keep the row until that job's process appears.
      const heir = [...files.values()].find(({ jobId, parkedJobId }) => jobId === file.parkedJobId && !parkedJobId);
      return heir ? pidFile(heir, now) : [];
    }
    const behindHooks = unchanged && roster.hasLeft(sessionId, pid);
    const staysHidden = isHidden(file.entrypoint) && file.status !== "waiting" && !roster.find(sessionId, pid);
    if (file.spare || behindHooks || staysHidden) return [];

    const { conversation, succession } = roster.enter(sessionId, pid);
    const parked = file.jobId ? [...files.values()].find(({ parkedJobId }) => parkedJobId === file.jobId) : undefined;
    const predecessor = parked && roster.ofProcess(parked.pid);
    if (predecessor) {
      roster.forget(predecessor.id);
      succession.push({ type: "replaces", previous: predecessor.id });
    }
    const shownBy = file.kind === "bg" ? parked : file;
    const session = sessions.get(conversation.id);
    if (!last && hadTeamAtRest(session, file)) conversation.team.restore();
    const claims = [seen(conversation, shownBy && terminalOf(shownBy)), ...succession];
    const closings = about(conversation.id, closeNotified(session, file, last), PID_FILE, file.statusUpdatedAt ?? now);
    const { promptedAt } = file;
    const prompt =
      promptedAt && promptedAt !== last?.promptedAt
        ? about(conversation.id, [{ type: "prompted" }], PID_FILE, promptedAt)
        : [];
    const status = statusOf(conversation, now);
    const isTold = conversation.isHeard || session?.turn || session?.trail.length;
    if (!isTold && !status.some(({ type }) => type === "witness"))
      claims.push({ type: "unknown", from: (file.startedAt ?? now) + START_MS });
    const hooksWhileHidden = hosted.take(pid).flatMap(hook);
    return [...about(conversation.id, claims, PID_FILE, now), ...closings, ...prompt, ...status, ...hooksWhileHidden];
  }

  /** Claude Code deletes its pid file as it exits. A killed one leaves the file behind. */
  function pidFileGone(pid: number, now: number, isDeleted = false): Evidence[] {
    hosted.take(pid);
    const conversation = files.delete(pid) && roster.ofProcess(pid);
    if (!conversation) return [];
    conversation.lastStatus = undefined;
    const leaving: Claim[] = isDeleted ? [{ type: "leaving" }] : [];
    const cards = closed(sessions.get(conversation.id), ({ key }) => key === CARD);
    return about(conversation.id, [{ type: "witness-lost" }, ...cards, ...leaving], PID_FILE, now);
  }

  const seen = (conversation: Conversation, terminal?: Terminal): Claim => ({
    type: "seen",
    facts: { ...factsOf(conversation, fileOf(conversation)), terminal },
  });

  /** The pid file's status as testimony, unless it has been reported already. */
  function statusOf(conversation: Conversation, now: number): Evidence[] {
    const file = fileOf(conversation);
    const { team } = conversation;
    const status = file && [file.status, file.waitingFor, file.statusUpdatedAt, team.behindBusy(file)].join();
    if (!file || status === conversation.lastStatus || (!file.status && !conversation.lastStatus)) return [];
    conversation.lastStatus = status;
    const session = sessions.get(conversation.id);
    if (session?.witness?.state === "waiting" && !session.requests.length) conversation.bareWaitEndedAt = now;
    return about(conversation.id, team.testify(file), PID_FILE, file.statusUpdatedAt ?? file.updatedAt ?? now);
  }

  const rowOf = (sessionId: string, env: Hook["env"]) => roster.find(sessionId, pidOf(env))?.id;

  const forget = ({ id }: Session) => void (sessions.get(id) || roster.forget(id));

  const callsOf = ({ facts }: Session) => roster.find(facts.agentSessionId, facts.process?.pid)?.calls;

  /** Whether an editor, an app or an SDK shows the session, and not a terminal. */
  function isHosted({ facts }: Session): boolean {
    const entrypoint = files.get(facts.process?.pid ?? 0)?.entrypoint ?? facts.terminal?.env.CLAUDE_CODE_ENTRYPOINT;
    return !!entrypoint && entrypoint !== "cli";
  }

  return { hook, rowOf, callsOf, isHosted, pidFile, pidFileGone, forget };
}

/** The pid file names a tmux pane but not tmux's socket, so a jump reads both from the process instead. */
const terminalOf = ({ pid, start }: PidFile): Terminal => ({ process: { pid, start }, env: {} });

import { shellCommand } from "../../../shared/text";
import type { Facts } from "../../sessions/evidence";
import type { Session } from "../../sessions/session";
import { trackCalls, type Calls } from "../kit/calls";
import { toTitle } from "../kit/claims";
import type { PidFile } from "./pid-file";
import { trackTeam, type Team } from "./team";
import { stableInput } from "./tools";

/** What the adapter remembers of one conversation between events. */
export interface Conversation {
  id: string;
  sessionId: string;
  pid?: number;
  calls: Calls;
  team: Team;
  firstPrompt?: string;
  /** The main agent's current folder, which may differ from the one that it started in. */
  cwd?: string;
  projectDir?: string;
  configDir?: string;
  subagentsAtWork?: boolean;
  startedEmpty?: boolean;
  wasStopped?: boolean;
  /** A hook has come from it. */
  isHeard?: boolean;
  /** The pid file's last status, so that each is reported once. */
  lastStatus?: string;
  /** When the pid file last ended a wait for which no request had come. */
  bareWaitEndedAt?: number;
}

/** What is known as a hook event arrives. */
export interface EventContext {
  conversation: Conversation;
  /** The session before this event. */
  session: Session | undefined;
  file: PidFile | undefined;
  at: number;
  late?: boolean;
}

export const newConversation = (id: string, sessionId: string, pid?: number): Conversation => ({
  id,
  sessionId,
  pid,
  calls: trackCalls(stableInput),
  team: trackTeam(),
});

export function factsOf(conversation: Conversation, file: PidFile | undefined): Facts {
  const { sessionId, pid, firstPrompt, cwd } = conversation;
  const name = toTitle(file?.name);
  return {
    agent: "claude",
    agentSessionId: sessionId,
    process: pid ? { pid, start: file?.start } : undefined,
    title: file?.nameSource === "derived" ? (firstPrompt ?? name) : (name ?? firstPrompt),
    cwd: cwd ?? file?.cwd,
    resumeCommand: resumeCommand(conversation, file),
    resumeFolder: isJob(file) ? undefined : (file?.cwd ?? conversation.projectDir ?? cwd),
    announcesExit: true,
    startedEmpty: conversation.startedEmpty,
    wasStopped: conversation.wasStopped,
  };
}

/** A session in the background, which a terminal attaches to from any folder. */
const isJob = (file?: PidFile): file is PidFile & { jobId: string } => file?.kind === "bg" && !!file.jobId;

function resumeCommand(conversation: Conversation, file: PidFile | undefined): string {
  const configDir = file?.configDir ?? conversation.configDir;
  const claude = configDir ? `CLAUDE_CONFIG_DIR=${shellCommand(configDir)} claude` : "claude";
  const args = isJob(file) ? ["attach", file.jobId] : ["--resume", conversation.sessionId];
  return `${claude} ${shellCommand(...args)}`;
}

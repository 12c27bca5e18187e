import * as z from "zod";
import type { Testimony, WaitReason } from "../../sessions/evidence";
import type { ProcessInfo } from "../../system/processes";
import { id, lenient, path } from "../kit/fields";

const text = lenient(z.string().min(1).max(4096));
const time = lenient(z.number());

/** What each Claude Code process keeps in `<config folder>/sessions/<pid>.json`. */
export const pidFile = z.object({
  pid: z.int().positive(),
  sessionId: id,
  cwd: path,
  startedAt: time,
  procStart: text,
  pidDomain: text,
  kind: text,
  entrypoint: text,
  name: text,
  nameSource: text,
  jobId: text,
  parkedJobId: text,
  spare: lenient(z.boolean()),
  /** Set while a card that takes an answer is on the screen, and the prompt is free all the same. */
  takesClicks: lenient(z.boolean()),
  status: text,
  waitingFor: text,
  statusUpdatedAt: time,
  updatedAt: time,
  promptedAt: time,
});

export type PidFile = z.infer<typeof pidFile> & {
  /** The start time of the live process that wrote the file. */
  start?: string;
  /** The config folder that holds the file, unless that is the default. */
  configDir?: string;
};

export const PID_FILE = "pid file";

/** Whether a program drives the session through the SDK. */
export const isHeadless = (entrypoint = ""): boolean => entrypoint.startsWith("sdk-");

export const SHELL_NOTE = "a background shell is running";

const WAIT_REASONS = new Map<string | undefined, WaitReason>([
  ["permission prompt", "permission"],
  ["sandbox request", "permission"],
  ["worker request", "permission"],
  ["input needed", "question"],
  ["goal proposal", "plan"],
]);

/** What the file says about the session's state. */
export function testify({ status, waitingFor }: PidFile): Testimony | undefined {
  if (status === "busy") return { state: "running" };
  if (status === "idle") return { state: "idle" };
  if (status === "shell") return { state: "idle", note: SHELL_NOTE };
  // A menu that the user opened hides whether a turn is running behind it.
  if (status !== "waiting" || waitingFor === "dialog open") return undefined;
  return { state: "waiting", reason: WAIT_REASONS.get(waitingFor) ?? "other" };
}

/** `ps` gives a start in whole seconds. */
const START_SLACK_MS = 2000;

/** A killed process leaves its file behind, and its pid may have been reused. A container's pids mean nothing here. */
export function wasWrittenBy(file: PidFile, { startTicks, startedAt }: ProcessInfo): boolean {
  if (startTicks) return !file.procStart || file.procStart === startTicks;
  if (file.pidDomain?.startsWith("linux:")) return false;
  return !startedAt || !file.startedAt || startedAt <= file.startedAt + START_SLACK_MS;
}

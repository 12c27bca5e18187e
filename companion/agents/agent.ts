import { createHash } from "node:crypto";
import { sessionId, type Problem } from "../../shared/protocol";
import type { Evidence } from "../sessions/evidence";
import type { Sessions } from "../sessions/ledger";
import type { Session } from "../sessions/session";
import type { Config } from "../system/config";

export interface Agent {
  /** As it appears in hook commands and in rows. */
  name: string;
  label: string;
  /** Starts its witnesses. Resolves once sessions that are already running have been reported. */
  observe(host: Host): Promise<Observer>;
  installer: Installer;
}

/** What the companion lends to an agent's observer. */
export interface Host {
  /** The config folders that setup connected. */
  folders: string[];
  sessions: Sessions;
  config(): Config;
  report(evidence: Evidence[]): void;
  signal: AbortSignal;
}

export interface Observer {
  /** Throws a BeckonError to refuse the payload. */
  hook(hook: Hook): void;
  /** The session has left the list. */
  forget(session: Session): void;
}

export interface Hook {
  event: string;
  payload: unknown;
  /** The allow-list in the hook script. */
  env: Record<string, string>;
  at: number;
  /** Its script had given up before it was read, so it happened some unknown time before `at`. */
  late?: boolean;
}

/** The shell command that an agent must run for an event. */
export type HookCommand = (event: string) => string;

export interface Installer {
  /** The config folders to connect on this machine; none if the agent is not installed. */
  detect(): string[];
  status(folder: string, command: HookCommand): "current" | "outdated" | "missing";
  /** What `install` will do, for the user to agree to. */
  describe(folder: string): string;
  install(folder: string, command: HookCommand): void;
  /** What the user must do or know afterwards. */
  afterInstall: string;
  /** Returns what had to be left behind, and why. */
  uninstall(folder: string): Promise<string | undefined>;
  /** Settings of the agent's own that get in Beckon's way. */
  diagnose(folder: string): Advice[];
}

export type Advice = Omit<Problem, "code"> & { level: "note" | "problem" };

/** A row's id: readable where the agent's own id allows it, and always valid. */
export function rowId(agent: string, name: string): string {
  const plain = `${agent}:${name}`;
  return sessionId.safeParse(plain).success
    ? plain
    : `${agent}:${createHash("sha256").update(name).digest("hex").slice(0, 32)}`;
}

import type { Remedy } from "../../shared/errors";
import type { AgentApp } from "../terminals/place";
import type { Exchange } from "./commands";
import type { HookSetup, InstallPlan } from "./install/plan";
import type { LaunchRule } from "./kit/launch";
import type { Follower, Host, Observer } from "./observer";

/** All that the rest of Beckon knows of one coding agent. `Signal` is its hook, parsed, and `F` follows one row. */
export interface Agent<Signal = unknown, F extends Follower<Signal> = Follower<Signal>> {
  /** The name used in hook commands and in rows. */
  name: string;
  /** Says how the agent's sessions are followed. It starts nothing: `watch` does that. */
  observe(host: Host<F>): Observer<Signal, F>;
  label: string;
  /** The name of its executable. */
  program: string;
  /** The oldest and the newest version that Beckon was tested with, for each line of releases. */
  testedVersions: { from: string; to: string }[];
  /** Set if `--version` is slow or leaves files behind. The version is then read from this package's manifest. */
  npmPackage?: string;
  install: InstallPlan;
  /** Its own desktop app, if it has one. */
  app?: AgentApp;
  /** The arguments that start the agent with a first prompt. Typing the prompt at start-up would lose its Enter. */
  promptArgs(prompt: string): string[];
  /** The arguments that start it in its mode for planning, if it has such arguments. */
  planArgs?: string[];
  /** The options and variables that a resumed session must be given again. */
  launchRule: LaunchRule;
  /** Its sessions are heard of as they start, and not only at their first prompt. */
  reportsAtStart?: boolean;
  /** It dies of a signal with the terminal still set up for it, so that keys would reach the shell as codes. */
  leavesTerminalRaw?: boolean;
  /** Reads the file that a row has as its `transcript`, also once the session has ended. */
  exchangeIn?(transcript?: string): Exchange;
  /** The flags and variables with which the agent loads no hooks or plugins of the user's. */
  silencers?: string[];
  /** The agent's environment variables that the hook script is to send. */
  variables?: string[];
  /** Shell code that the hook script runs before anything else, with the agent's name as `$1`. */
  hookPrelude?: string;
  /** A sentence for `beckon usage` on how this agent's usage limits become known. */
  usageHint?: Remedy;
  /** For `beckon run`: the arguments that give one session Beckon's hooks, and how to clear up after it. */
  run?: { prepare(args: string[], setup: HookSetup): string[]; cleanUp(setup: HookSetup): Promise<void> };
  /** What `beckon demo` plays. */
  demo?: Scene[];
}

export type Scene = { caption: string; hooks: { event: string; project: string; payload: object }[] };

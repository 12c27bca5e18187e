import { realpathSync } from "node:fs";
import { STARTED_BY } from "../../shared/environment";
import { problemOf } from "../../shared/errors";
import { osascriptArgs, PROMPT_MS } from "../../shared/osascript";
import type { Problem } from "../../shared/protocol";
import type { EditorWindow } from "../editors/windows";
import { run, type Outcome } from "../system/run";

export interface App {
  name: string;
  id: string;
}

/** For each application that macOS has let Beckon script, the Node that Beckon was running on at the time. */
export type Grants = Record<string, string>;

export type RunScript = (script: string, args: string[]) => Promise<Outcome>;

/** `isBlocked`: macOS refused the script, or may be asking about it. The application itself is not at fault. */
type ScriptOutcome = Outcome & { isBlocked?: boolean };

/** The ways into other applications: AppleScript, and the extension in editors. */
export interface Automation {
  /** Runs a script for something that the user did, so macOS may show a permission prompt. */
  tell(app: App, script: string, ...args: string[]): Promise<ScriptOutcome>;
  /** Runs a background script, but only if an earlier script has shown that macOS will not prompt. */
  peek(app: App, script: string, ...args: string[]): Promise<string | undefined>;
  caveat(app: App): string | undefined;
  /** The window that was used last comes first. */
  editorWindows(): EditorWindow[];
}

/** The body goes inside `tell`. `wanted` is the argument, and `gap` a tab character: to a terminal, `tab` is a class. */
export const wrap = ({ id }: App, body: string, { launch = false } = {}): string => `on run argv
set gap to character id 9
if argv is not {} then set wanted to item 1 of argv
${launch ? "" : `if application id "${id}" is not running then error number -600\n`}tell application id "${id}"
${body}
end tell
end run`;

/** macOS may tie its permission to this Node program, or to the application that started it. launchd is none. */
function thisNode(): string {
  const starter = process.env[STARTED_BY] ? "com.raycast.macos" : process.env.__CFBundleIdentifier;
  return [process.version, realpathSync(process.execPath), starter].join(" ").trim();
}

/** A script that hangs may be hanging on the prompt, so background checks leave its application alone for a while. */
const REST_MS = 60_000;

export function createAutomation(
  stored: Grants,
  onChange: (problem?: Problem) => void,
  editorWindows: Automation["editorWindows"] = () => [],
) {
  const node = thisNode();
  let grants = stored;
  const hungAt = new Map<string, number>();
  const isGranted = ({ name }: App) => grants[name] === node;

  function problem(): Problem | undefined {
    const lost = Object.keys(grants).filter((name) => grants[name] !== node);
    if (!lost.length) return undefined;
    const message = `Node, or what starts it, has changed, so macOS may ask again whether Beckon may control ${lost.join(", ")}. Until macOS allows that, you are also alerted about the session that you are looking at.`;
    return problemOf("grants-lost", message, { advice: "Jump to a session there.", action: { name: "list-sessions" } });
  }

  function note({ name }: App, granted: boolean) {
    const kept = Object.entries(grants).filter(([other]) => other !== name);
    grants = Object.fromEntries(granted ? [...kept, [name, node]] : kept);
    onChange(problem());
  }

  async function tellItself(app: App, script: string, args: string[]): Promise<Outcome> {
    const timeoutMs = isGranted(app) ? undefined : PROMPT_MS;
    const outcome = await run("osascript", osascriptArgs(script, args), { timeoutMs });
    if (outcome.ok) hungAt.delete(app.name);
    else if (outcome.timedOut) hungAt.set(app.name, Date.now());
    if (outcome.ok && !isGranted(app)) note(app, true);
    if (isRefused(outcome) && app.name in grants) note(app, false);
    return outcome;
  }

  /** The automation for one client request. Once macOS has refused the companion, that client runs the scripts. */
  function orIn(inClient?: RunScript): Automation {
    const refused = new Set<string>();

    async function tell(app: App, script: string, ...args: string[]): Promise<ScriptOutcome> {
      if (inClient && refused.has(app.name)) return explain(app, await inClient(script, args));
      const outcome = await tellItself(app, script, args);
      if (!inClient || !isRefused(outcome)) return explain(app, outcome);
      refused.add(app.name);
      return tell(app, script, ...args);
    }

    return {
      tell,
      editorWindows,
      async peek(app, script, ...args) {
        const isResting = Date.now() - (hungAt.get(app.name) ?? 0) < REST_MS;
        const mayRun = refused.has(app.name) || (isGranted(app) && !isResting);
        const outcome = mayRun ? await tell(app, script, ...args) : undefined;
        return outcome?.ok ? outcome.stdout : undefined;
      },
      caveat: (app) => (isGranted(app) ? undefined : `macOS has yet to let Beckon control ${app.name}`),
    };
  }

  return { ...orIn(), orIn, problem, grants: () => grants };
}

/** -1743 is a refusal, and -1744 a consent that macOS could not ask for. */
const isRefused = (outcome: Outcome): boolean => !outcome.ok && /\(-174[34]\)/.test(outcome.error);

function explain({ name }: App, outcome: Outcome): ScriptOutcome {
  if (outcome.ok) return { ok: true, stdout: outcome.stdout.replace(/\n$/, "") };
  const blocked = (error: string) => ({ ok: false, isBlocked: true, error }) as const;
  if (isRefused(outcome)) {
    return blocked(
      `macOS does not let Beckon control ${name}. Look for a switch for ${name} in System Settings > Privacy & Security > Automation. If that is on, restart Beckon`,
    );
  }
  if (outcome.timedOut) return blocked(`${name} did not answer; macOS may be asking for permission to control it`);
  return outcome.error.includes("(-600)") ? { ok: false, error: `${name} is not running` } : outcome;
}

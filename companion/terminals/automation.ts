import { realpathSync } from "node:fs";
import type { Problem } from "../../shared/protocol";
import { run, type Outcome } from "../system/run";

/** Long enough to answer macOS's prompt, and shorter than a client waits for its reply. */
const PROMPT_MS = 15_000;

export interface App {
  name: string;
  id: string;
}

/** For each application that macOS has let Beckon script, the Node that it was running on. */
export type Grants = Record<string, string>;

export interface Automation {
  /** On the user's behalf, so macOS may ask. Values reach the script only as `argv`. */
  tell(app: App, script: string, ...args: string[]): Promise<Outcome>;
  /** In the background: it runs only where an earlier script has shown that macOS will not ask. */
  peek(app: App, script: string, ...args: string[]): Promise<string | undefined>;
  caveat(app: App): string | undefined;
}

/** The body goes inside `tell`. `wanted` is the argument, and `gap` a tab character: to a terminal, `tab` is a class. */
export const wrap = ({ id }: App, body: string, { launch = false } = {}): string => `on run argv
set gap to character id 9
if argv is not {} then set wanted to item 1 of argv
${launch ? "" : `if application id "${id}" is not running then error number -600\n`}tell application id "${id}"
${body}
end tell
end run`;

/** macOS gives its permission to one Node program, or to the application that started it, and to no later one. */
const thisNode = () =>
  [process.version, realpathSync(process.execPath), process.env.__CFBundleIdentifier].join(" ").trim();

/** A script that hangs may be hanging on the prompt, so background checks leave its application alone for a while. */
const REST_MS = 60_000;

export function createAutomation(stored: Grants, onChange: (problem?: Problem) => void) {
  const node = thisNode();
  let grants = stored;
  const hungAt = new Map<string, number>();
  const isGranted = ({ name }: App) => grants[name] === node;

  function problem(): Problem | undefined {
    const lost = Object.keys(grants).filter((name) => grants[name] !== node);
    if (!lost.length) return undefined;
    return {
      code: "grants-lost",
      message: `Node, or what starts it, has changed, so macOS no longer lets Beckon control ${lost.join(", ")}. Until it does, the session in view alerts too.`,
      remedy: "Run `beckon doctor --walkthrough` there, or allow it at the next jump.",
    };
  }

  function note({ name }: App, granted: boolean) {
    const kept = Object.entries(grants).filter(([other]) => other !== name);
    grants = Object.fromEntries(granted ? [...kept, [name, node]] : kept);
    onChange(problem());
  }

  async function tell(app: App, script: string, ...args: string[]): Promise<Outcome> {
    const outcome = await run("osascript", ["-e", script, "--", ...args], {
      timeoutMs: isGranted(app) ? undefined : PROMPT_MS,
    });
    if (outcome.ok) {
      hungAt.delete(app.name);
      if (!isGranted(app)) note(app, true);
      return { ok: true, stdout: outcome.stdout.replace(/\n$/, "") };
    }
    const isRefused = /\(-174[34]\)/.test(outcome.error);
    const hung = outcome.error.endsWith("in time");
    if (hung) hungAt.set(app.name, Date.now());
    if (isRefused && app.name in grants) note(app, false);
    if (isRefused) return { ok: false, error: refusal(app) };
    if (hung)
      return { ok: false, error: `${app.name} did not answer; macOS may be asking whether node may control it` };
    return outcome.error.includes("(-600)") ? { ok: false, error: `${app.name} is not running` } : outcome;
  }

  const automation: Automation = {
    tell,
    async peek(app, script, ...args) {
      const isResting = Date.now() - (hungAt.get(app.name) ?? 0) < REST_MS;
      const outcome = isGranted(app) && !isResting ? await tell(app, script, ...args) : undefined;
      return outcome?.ok ? outcome.stdout : undefined;
    },
    caveat: (app) => (isGranted(app) ? undefined : `macOS has yet to let Beckon control ${app.name}`),
  };
  return { ...automation, problem, grants: () => grants };
}

const refusal = ({ name }: App) =>
  `macOS does not let Beckon control ${name}. Turn it on under node in System Settings > Privacy & Security > Automation`;

export const isRefusal = (error: string): boolean => error.includes("macOS ");

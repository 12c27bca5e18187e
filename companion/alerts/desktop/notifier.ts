import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { asset } from "../../system/release";
import { run } from "../../system/run";

/** Long enough to answer the permission prompt that macOS shows at first use. */
const TIME_LIMIT_MS = 30_000;
const BUNDLE = "terminal-notifier.app";

/** terminal-notifier's options. The message is not among them: it goes on standard input. */
export interface NotifierOptions {
  title: string;
  subtitle?: string;
  sound?: string;
  group?: string;
  execute?: string;
}

/** The macOS application that shows banners, in the installed `app` or else in this copy of Beckon. */
export function notifierBundle(app?: string): string {
  const installed = app && join(app, "dist", "assets", BUNDLE);
  return installed && existsSync(installed) ? installed : asset(BUNDLE);
}

export const terminalNotifier = (app?: string): string => join(notifierBundle(app), "Contents/MacOS/terminal-notifier");

/** terminal-notifier reads each value as a property list, and then drops one leading backslash. */
export const notifierArgs = (options: NotifierOptions): string[] =>
  Object.entries(options).flatMap(([name, value]: [string, string | undefined]) =>
    value ? [`-${name}`, `"${value.replace(/^\\/, "\\\\").replace(/["\\]/g, "\\$&")}"`] : [],
  );

/** Shows a banner that waits for nothing. Resolves with the cause if that fails; never throws. */
export async function notify(options: NotifierOptions, message: string): Promise<string | undefined> {
  const program = terminalNotifier();
  const outcome = await run(program, notifierArgs(options), { input: message, timeoutMs: TIME_LIMIT_MS });
  if (outcome.ok) return undefined;
  // A notifier's own words may quote the banner, and so the user's text.
  const quotes = message.split("\n").some((line) => line && outcome.error.includes(line.slice(0, 20)));
  return quotes ? `${basename(program)} failed` : outcome.error.replace(program, basename(program));
}

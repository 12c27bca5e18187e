import { BeckonError } from "../../../shared/errors";
import { MAX_PAUSE_SECONDS } from "../../../shared/methods";
import { isUnseenDeath } from "../../../shared/sessions";
import { printable } from "../../../shared/text";
import { describeDuration, describePause, describeProject, describeSession } from "../../../shared/wording";
import { callCompanion, fetchSnapshot, sessionToActOn, withCompanion } from "../client";
import { print, printText } from "../output";

const UNITS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };

function secondsIn(duration: string, purpose: string): number {
  const [, amount, unit = "m"] = /^(\d+(?:\.\d+)?)([smhd])?$/.exec(duration) ?? [];
  const seconds = Number(amount) * (UNITS[unit] ?? NaN);
  if (seconds <= MAX_PAUSE_SECONDS) return seconds;
  const remedy = "Give a duration such as 90s, 30m or 2h, up to 7d.";
  throw new BeckonError("usage", `"${duration}" is not a time to ${purpose} for.`, remedy);
}

export async function snooze(name: string, duration: string): Promise<void> {
  const seconds = secondsIn(duration, "snooze");
  const session = await sessionToActOn(name);
  await callCompanion("snooze", { session: session.id, seconds });
  const which = printable(describeSession(session));
  print(
    seconds
      ? `Snoozed ${which} for ${describeDuration(seconds * 1000)}, or until it asks something else.`
      : `${which} counts again.`,
  );
}

export async function pause(duration: string): Promise<void> {
  const { pausedUntil } = await callCompanion("pause", { seconds: secondsIn(duration, "pause") });
  print(pausedUntil ? `${describePause(pausedUntil)}. \`beckon resume\` ends the pause.` : "Alerts are on.");
}

export const resume = (): Promise<void> => pause("0");

export async function dismiss(name: string): Promise<void> {
  const session = await sessionToActOn(name);
  await callCompanion("dismiss", { session: session.id });
  printText(`${describeSession(session)} is not waiting any more.`);
}

/** With no name, marks every unseen turn and death. */
export async function seen(name?: string): Promise<void> {
  await withCompanion(async ({ snapshot: { sessions, ended }, request }) => {
    const deaths = ended.filter(isUnseenDeath);
    const named = async (name: string) => deaths.find(({ id }) => id === name) ?? sessionToActOn(name, request);
    const chosen = name ? [await named(name)] : [...sessions, ...deaths];
    const unseen = chosen.filter((session) => session.unseen);
    await Promise.all(unseen.map(({ id }) => request("markSeen", { session: id })));
    for (const session of unseen) printText(`Marked ${describeSession(session)} as seen.`);
    if (!unseen.length) print("Nothing is unseen.");
  });
}

export async function unseen(name: string): Promise<void> {
  const session = await sessionToActOn(name);
  await callCompanion("markUnseen", { session: session.id });
  printText(`Marked ${describeSession(session)} as unseen.`);
}

/** With no project, lists those that are silenced. */
export async function silence(project: string | undefined, { off }: { off?: boolean }): Promise<void> {
  const { sessions, ended, silenced = [] } = await fetchSnapshot();
  if (project === undefined) return printText(silenced.join("\n") || "No project is silenced.");
  const known = new Set(off ? silenced : [...sessions, ...ended].map(describeProject).filter(Boolean));
  if (!known.has(project)) {
    const remedy = known.size ? `Name one of these: ${[...known].join(", ")}.` : "Nothing to do.";
    throw new BeckonError("usage", `"${project}" is not ${off ? "silenced" : "the project of a session"}.`, remedy);
  }
  await callCompanion("silence", { project, silenced: !off });
  printText(off ? `${project} alerts again.` : `${project} raises no alerts. Its waits still count.`);
}

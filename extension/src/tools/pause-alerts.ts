import type { Tool } from "@raycast/api";
import { MAX_PAUSE_SECONDS } from "../../../shared/methods";
import { describeDuration } from "../../../shared/wording";
import { clockTime } from "../lib/clock-time";
import { pauseAlerts } from "../lib/pause";

const MAX_MINUTES = MAX_PAUSE_SECONDS / 60;

type Input = {
  /** How long to pause, in minutes, up to 10080 (a week). 0 ends a pause. */
  minutes: number;
};

/** The user is asked first, since a pause that they did not want would hide their waits. */
export const confirmation: Tool.Confirmation<Input> = async ({ minutes }) =>
  minutes > 0 ? { message: `Pause Beckon's alerts for ${describeDuration(minutes * 60_000)}?` } : undefined;

/** Pauses Beckon's alerts for a while, or resumes them. The agents keep working, and waits are still counted. */
export default async function pause({ minutes }: Input) {
  if (!(minutes >= 0 && minutes <= MAX_MINUTES)) throw new Error(`Give a number of minutes from 0 to ${MAX_MINUTES}.`);
  const until = await pauseAlerts(minutes);
  return until ? `Alerts are paused until ${clockTime(until)}.` : "Alerts are on.";
}

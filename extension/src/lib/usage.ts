import { Color } from "@raycast/api";
import { getProgressIcon } from "@raycast/utils";
import type { Limit } from "../../../shared/protocol";
import { currentLimits, describeLimit } from "../../../shared/wording";
import { atClockTime } from "./clock-time";

/** A gray track shows on any menu bar, whose appearance need not be Raycast's. */
const TRACK = { background: "#888888", backgroundOpacity: 0.3 };

function colorOf(percent: number): Color {
  if (percent >= 90) return Color.Red;
  return percent >= 75 ? Color.Orange : Color.Green;
}

/** The words and the ring of each limit that is still current. */
export const describeUsage = (limits: Limit[], now = Date.now()) =>
  currentLimits(limits, now).map((limit) => ({
    ...describeLimit(limit, atClockTime(limit.resetsAt)),
    resetsAt: limit.resetsAt,
    ring: getProgressIcon(limit.usedPercent / 100, colorOf(limit.usedPercent), TRACK),
  }));

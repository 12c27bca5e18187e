// An editor does not say whether a terminal is on the screen. These rules judge that from signs, and err towards no.
import { statSync } from "node:fs";
import type { View } from "../../shared/editor";
import { orUndefined } from "../../shared/errors";

/** A terminal can be covered with no sign, as by the Problems tab, so a sign counts only for this long. */
const SIGN_LASTS_MS = 60_000;
/** A program that asks for focus reports gets input at the moment when the user leaves its terminal. */
const FOCUS_REPORT_MS = 1500;
/** No panel is lower than this, so less growth has another cause. */
const LOWEST_PANEL_PX = 70;

/** When the user was last known to be in the active terminal, whose tty this is. Undefined if they have left it since. */
export function lastSeenInTerminal({ shownAt, editedAt, growth, grownAt }: View, tty?: string): number | undefined {
  // A tty's access time is that of its last input.
  const typedAt = (tty && orUndefined(() => statSync(tty).atimeMs)) || 0;
  const hasTypedSince = (time: number) => typedAt > time + FOCUS_REPORT_MS;
  // The tabs also grow with the window, and when the panel is only made lower.
  if (growth >= LOWEST_PANEL_PX && !hasTypedSince(grownAt)) return undefined;
  const isAfterEditing = shownAt >= editedAt || hasTypedSince(editedAt);
  return isAfterEditing ? Math.max(shownAt, typedAt) : undefined;
}

/** The last sign may be the report that the user has left, so one from before `since` proves nothing about that time. */
export function isLookingAt(pid: number, tty: string | undefined, view: View, since = 0): boolean {
  if (!view.isFocused || view.activeTerminal !== pid) return false;
  return (lastSeenInTerminal(view, tty) ?? 0) > Math.max(since, Date.now() - SIGN_LASTS_MS);
}

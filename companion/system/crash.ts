import { basename } from "node:path";

/** An anonymous function, or one of a library's, is placed only by its callers. */
const SHOWN_FRAMES = 4;
const FRAME = /^ {4}at (?:async )?(?:(?:new )?(?:\S*\.)?(\S+)(?: \[as .*\])? \()?((?:\/.*|node:\S+):\d+:\d+)\)?$/gm;

/** Says where an unexpected error came from. Its message is left out, since that could quote a payload. */
export function describeCrash(error: unknown): string {
  if (!(error instanceof Error)) return typeof error;
  const frames = [...(error.stack ?? "").replace(error.message, "").matchAll(FRAME)]
    .slice(0, SHOWN_FRAMES)
    .map(([, name, place = ""]) => (name ? `${name} (${basename(place)})` : basename(place)));
  return `${error.name} at ${frames.join(", from ") || "an unknown place"}`;
}

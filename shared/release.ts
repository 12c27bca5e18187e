import { version } from "../package.json";
import type { Snapshot } from "./protocol";

/** The version of the running bundle: the companion, the command line or the extension. */
export const RELEASE = version;

/** Adds a problem if the companion is another release, as when an update has left the old one running. */
export function withMismatch(snapshot: Snapshot): Snapshot {
  const { release = RELEASE, problems } = snapshot;
  if (release === RELEASE) return snapshot;
  const message = `The companion is Beckon ${release}, and this is ${RELEASE}.`;
  const remedy = "Run `beckon setup` with the newer release.";
  return { ...snapshot, problems: [...problems, { code: "mismatch", message, remedy }] };
}

export const compareVersions = (a: string, b: string): number => a.localeCompare(b, "en", { numeric: true });

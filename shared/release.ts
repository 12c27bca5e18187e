import { version } from "../package.json";
import type { Snapshot } from "./protocol";

/** Of the bundle that this is built into: the companion, the command line or the extension. */
export const RELEASE = version;

/** An update replaces files, and leaves the companion and the extension running as they were. */
export function withMismatch(snapshot: Snapshot): Snapshot {
  const { release = RELEASE, problems } = snapshot;
  if (release === RELEASE) return snapshot;
  const message = `The companion is Beckon ${release}, and this is ${RELEASE}.`;
  const remedy = "Run `beckon setup` with the newer one.";
  return { ...snapshot, problems: [...problems, { code: "mismatch", message, remedy }] };
}

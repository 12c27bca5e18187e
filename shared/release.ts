import { version } from "../package.json";
import { BeckonError, toProblem, type Remedy } from "./errors";
import { PROTOCOL_VERSION, type Snapshot } from "./protocol";
import { excerpt, fieldsOf } from "./text";

/** The version of the running bundle: the companion, the command line or the extension. */
export const RELEASE = version;

/** A companion of an earlier release, here or on another machine, is refused until it has been updated. */
export const MINIMUM_RELEASE = "0.3.1";

export const MISMATCH = "mismatch";

/** If the message is a snapshot of a companion that must be refused: why, as the end of a sentence about it. */
export function whyRefused(message: unknown): string | undefined {
  const { type, version: protocol, release } = fieldsOf(message);
  if (type !== "snapshot") return undefined;
  if (typeof release === "string" && compareVersions(release, MINIMUM_RELEASE) < 0)
    return `is release ${excerpt(release, 20)}, and this Beckon needs ${MINIMUM_RELEASE} or later`;
  if (typeof protocol === "number" && protocol !== PROTOCOL_VERSION)
    return `speaks protocol ${protocol}, and this Beckon speaks ${PROTOCOL_VERSION}`;
  return undefined;
}

/** Only an older companion can be mended from here. */
export function mismatch(fault: string, release: unknown): BeckonError {
  const isNewer = compareVersions(String(release), RELEASE) > 0;
  const remedy: Remedy = isNewer ? "Update this Beckon." : { action: { name: "repair-app" } };
  return new BeckonError(MISMATCH, `The companion ${fault}.`, remedy);
}

/** Adds a problem if the companion is another release, as when an update has left the old one running. */
export function withMismatch(snapshot: Snapshot): Snapshot {
  const { release, problems } = snapshot;
  if (release === RELEASE) return snapshot;
  const problem = toProblem(mismatch(`is Beckon ${release}, and this is ${RELEASE}`, release));
  return { ...snapshot, problems: [...problems, problem] };
}

export const compareVersions = (a: string, b: string): number => a.localeCompare(b, "en", { numeric: true });

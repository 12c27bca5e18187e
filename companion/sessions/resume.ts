import { inFolder, shellCommand } from "../../shared/text";
import type { Facts, Launch } from "./evidence";

/** What must hold for a session's resume command to bring it back as it was. */
export interface ResumeNeeds extends Pick<Launch, "paths" | "digests" | "withheld"> {
  folder?: string;
}

/** The whole shell command: in the session's folder, and with the account and the settings that it ran with. */
export function resumeCommandOf({ resumeCommand, resumeFolder, launch }: Partial<Facts>): string | undefined {
  if (!resumeCommand) return undefined;
  const { variables = {}, options = [], digests = {} } = launch ?? {};
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${shellCommand(value)}`);
  const command = [...assignments, resumeCommand, ...options.map((word) => shellCommand(word))].join(" ");
  // Without the key for the server that a variable names, the agent would send it another account's.
  const guards = assignments.length ? Object.keys(digests).map((name) => `printenv ${name} >/dev/null`) : [];
  return inFolder(resumeFolder, [...guards, command].join(" && "));
}

export function resumeNeedsOf({ cwd, resumeFolder = cwd, launch }: Partial<Facts>): ResumeNeeds {
  const { paths = [], digests = {}, withheld = [] } = launch ?? {};
  return { folder: resumeFolder, paths, digests, withheld };
}

import { inFolder, shellCommand } from "../../shared/text";
import type { Facts, Launch } from "./evidence";

/** What must hold for a session's resume command to bring it back as it was. */
export interface ResumeNeeds extends Pick<Launch, "paths" | "digests" | "withheld"> {
  folder?: string;
}

/** The whole shell command: in the session's folder, and with the account and the settings that it ran with. */
export function resumeCommandOf({ resumeCommand, resumeFolder, launch }: Partial<Facts>): string | undefined {
  // A command with no folder, such as one that attaches to a live session, is whole as it is.
  if (!resumeCommand || !resumeFolder) return resumeCommand;
  const { variables = {}, options = [], digests = {} } = launch ?? {};
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${shellCommand(value)}`);
  const command = [...assignments, resumeCommand, ...options.map((word) => shellCommand(word))].join(" ");
  // Without its key, the agent would fall back on another account.
  const guards = Object.keys(digests).map((name) => `printenv ${name} >/dev/null`);
  return inFolder(resumeFolder, [...guards, command].join(" && "));
}

export function resumeNeedsOf({ cwd, resumeFolder, launch }: Partial<Facts>): ResumeNeeds {
  const { paths = [], digests = {}, withheld = [] } = (resumeFolder && launch) || {};
  return { folder: resumeFolder ?? cwd, paths, digests, withheld };
}

import { basename } from "node:path";
import { processes, readProcessTable, type ProcessInfo } from "../../system/processes";

export type Caller = ProcessInfo & { args: string[] };

/** The agent that ran a hook: the first process above the script that is not a shell given a command. */
export async function callerOf(pid: number | undefined, source = processes): Promise<Caller | undefined> {
  if (!pid || pid <= 1) return undefined;
  const table = readProcessTable([pid], source);
  const [found, args] = await Promise.all([table.probe({ pid }), table.args(pid)]);
  if (typeof found !== "object") return undefined;
  const isShell = /^(ba|da|k|z)?sh$/.test(basename(found.command));
  // A hook's shell can exit between the two readings. It then has no arguments, or only `(sh)` or `<defunct>`.
  if (isShell && /^([(<]|$)/.test(args[0] ?? "")) return undefined;
  // Long options come first, as in `bash --norc --noprofile -c`.
  const option = args.slice(1).find((arg) => !arg.startsWith("--")) ?? "";
  const isWrapper = isShell && /^-\w*c$/.test(option);
  return isWrapper ? callerOf(found.parent, source) : { ...found, args };
}

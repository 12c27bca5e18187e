import { basename } from "node:path";
import { probe, processTable, type ProcessInfo } from "../system/processes";

export type Caller = ProcessInfo & { args: string[] };

/** The agent that ran a hook: the first process above the script that is not a shell given a command. */
export async function callerOf(pid: number | undefined): Promise<Caller | undefined> {
  const found = pid && pid > 1 ? await probe({ pid }) : undefined;
  if (typeof found !== "object") return undefined;
  const args = await processTable.args(found.pid);
  const isWrapper = /^(ba|da|k|z)?sh$/.test(basename(found.command)) && /^-\w*c$/.test(args[1] ?? "");
  return isWrapper ? callerOf(found.parent) : { ...found, args };
}

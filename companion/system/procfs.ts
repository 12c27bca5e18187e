import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { codeOf } from "../../shared/errors";
import type { Probe, ProcessTable } from "./processes";

let bootId: string | undefined;

/** Linux. */
export const procfs: ProcessTable = {
  cheap: true,
  async probe(pid) {
    try {
      bootId ??= readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();
    } catch {
      bootId = "";
    }
    try {
      return parseStat(readFileSync(`/proc/${pid}/stat`, "utf8"), bootId);
    } catch (error) {
      return codeOf(error) === "ESRCH" ? "gone" : "unknown";
    }
  },
  async environment(pid) {
    const text = await readFile(`/proc/${pid}/environ`, "utf8").catch(() => "");
    return Object.fromEntries(
      [...text.matchAll(/([^\0=]+)=([^\0]*)/g)].map(([, name = "", value = ""]) => [name, value]),
    );
  },
};

export function parseStat(stat: string, boot: string): Probe {
  // The name may itself hold spaces and brackets.
  const [, pid, command = "", rest = ""] = /^(\d+) \((.*)\) (.*)/s.exec(stat) ?? [];
  const { 0: state, 1: parent, 4: device, 19: startTicks } = rest.split(" ");
  if (!startTicks) return "unknown";
  if (state === "Z" || state === "X") return "gone";
  // Ticks count from boot, and a login service can get the same pid and tick twice.
  const start = `${startTicks}@${boot}`;
  return { pid: Number(pid), parent: Number(parent), start, startTicks, command, tty: pseudoTerminal(Number(device)) };
}

function pseudoTerminal(device: number): string | undefined {
  const major = (device >> 8) & 0xfff;
  const minor = (device & 0xff) | ((device >>> 12) & 0xfff00);
  return major === 136 ? `/dev/pts/${minor}` : undefined;
}

import { readFileSync } from "node:fs";
import { readdir, readFile, readlink } from "node:fs/promises";
import { uptime } from "node:os";
import { codeOf, orUndefined } from "../../shared/errors";
import type { Probe, ProcessTable } from "./processes";

const TICK_MS = 10;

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
      const found = parseStat(readFileSync(`/proc/${pid}/stat`, "utf8"), bootId);
      if (typeof found !== "object") return found;
      return { ...found, startedAt: Date.now() - uptime() * 1000 + Number(found.startTicks) * TICK_MS };
    } catch (error) {
      return codeOf(error) === "ESRCH" ? "gone" : "unknown";
    }
  },
  async environment(pid) {
    const text = await read(pid, "environ");
    return Object.fromEntries(
      [...text.matchAll(/([^\0=]+)=([^\0]*)/g)].map(([, name = "", value = ""]) => [name, value]),
    );
  },
  args: async (pid) => (await read(pid, "cmdline")).split("\0").filter(Boolean),
  cwd: (pid) => readlink(`/proc/${pid}/cwd`).catch(() => undefined),
  input: (pid) => readlink(`/proc/${pid}/fd/0`).catch(() => undefined),
  async ports(pid) {
    const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
    const open = await Promise.all(descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => "")));
    const table = (await Promise.all([read(pid, "net/tcp"), read(pid, "net/tcp6")])).join("");
    const sockets = [...table.matchAll(/^ *\d+: \w+:(\w+)(?: +\S+){7} +(\d+)/gm)];
    return sockets.flatMap(([, port = "", inode]) => (open.includes(`socket:[${inode}]`) ? [parseInt(port, 16)] : []));
  },
  async find(name) {
    const pids = (await readdir("/proc").catch(() => undefined))?.map(Number).filter(Number.isInteger);
    return pids?.filter((pid) => name.test(nameOf(pid)));
  },
};

const read = (pid: number, file: string) => readFile(`/proc/${pid}/${file}`, "utf8").catch(() => "");

const nameOf = (pid: number) => orUndefined(() => readFileSync(`/proc/${pid}/comm`, "utf8").trimEnd()) ?? "";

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

import { readdirSync, readFileSync } from "node:fs";
import { readdir, readFile, readlink } from "node:fs/promises";
import { uptime } from "node:os";
import { codeOf, orUndefined } from "../../shared/errors";
import type { OpenFiles, Probe, ProcessInfo, ProcessSource } from "./process-source";

const TICK_MS = 10;

let bootId: string | undefined;

/** Linux, where asking about one process costs so little that nothing is kept between questions. */
export const procfs: ProcessSource = {
  isCheap: true,
  splitsArguments: false,
  read() {
    const bootedAt = Date.now() - uptime() * 1000;
    return {
      probe: async (pid) => probe(pid, bootedAt),
      find: async (name) => find(name, bootedAt),
      childPids: (pid) =>
        orUndefined(() =>
          readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean).map(Number),
        ),
      args: async (pid) => (await read(pid, "cmdline")).split("\0").filter(Boolean),
    };
  },
  async environment(pid) {
    const pairs = [...(await read(pid, "environ")).matchAll(/([^\0=]+)=([^\0]*)/g)];
    return pairs.length ? Object.fromEntries(pairs.map(([, name = "", value = ""]) => [name, value])) : undefined;
  },
  openFiles,
};

const read = (pid: number, file: string) => readFile(`/proc/${pid}/${file}`, "utf8").catch(() => "");

function probe(pid: number, bootedAt: number): Probe {
  bootId ??= orUndefined(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim()) ?? "";
  try {
    const found = parseStat(readFileSync(`/proc/${pid}/stat`, "utf8"), bootId);
    if (typeof found === "object") found.startedAt = bootedAt + Number(found.startTicks) * TICK_MS;
    return found;
  } catch (error) {
    return codeOf(error) === "ESRCH" ? "gone" : "unknown";
  }
}

function find(name: RegExp, bootedAt: number): ProcessInfo[] | undefined {
  const nameOf = (pid: number) => orUndefined(() => readFileSync(`/proc/${pid}/comm`, "utf8").trimEnd()) ?? "";
  return orUndefined(() => readdirSync("/proc"))
    ?.map(Number)
    .filter((pid) => Number.isInteger(pid) && name.test(nameOf(pid)))
    .map((pid) => probe(pid, bootedAt))
    .filter((found) => typeof found === "object");
}

async function openFiles(pid: number): Promise<OpenFiles> {
  const link = (name: string) => readlink(`/proc/${pid}/${name}`).catch(() => undefined);
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
  const open = new Set(await Promise.all(descriptors.map((descriptor) => link(`fd/${descriptor}`))));
  const isOpen = (inode = "") => open.has(`socket:[${inode}]`);
  const [executable, cwd, input, output] = await Promise.all(["exe", "cwd", "fd/0", "fd/1"].map(link));
  const [unix = "", ...tcp] = await Promise.all(["unix", "tcp", "tcp6"].map((table) => read(pid, `net/${table}`)));
  const ends = [...tcp.join("").matchAll(/^ *\d+: \w+:(\w+) \w+:(\w+)(?: +\S+){6} +(\d+)/gm)]
    .filter(([, , , inode]) => isOpen(inode))
    .map(([, local = "", peer = ""]) => ({ local: parseInt(local, 16), peer: parseInt(peer, 16) }));
  return {
    executable,
    cwd,
    input,
    output,
    sockets: [...unix.matchAll(/^\S+(?: +\S+){5} +(\d+) (.+)/gm)].flatMap(([, inode, path = ""]) =>
      isOpen(inode) ? [path] : [],
    ),
    ports: ends.flatMap(({ local, peer }) => (peer ? [] : local)),
    connections: ends.filter(({ peer }) => peer),
  };
}

export function parseStat(stat: string, boot: string): Probe {
  // The name may itself hold spaces and brackets.
  const [, pid, command = "", rest = ""] = /^(\d+) \((.*)\) (.*)/s.exec(stat) ?? [];
  const { 0: state, 1: parent, 4: device, 19: startTicks } = rest.split(" ", 20);
  if (!startTicks) return "unknown";
  if (state === "Z" || state === "X") return "gone";
  // Ticks count from boot, and a login service can get the same pid and tick twice.
  const start = `${startTicks}@${boot}`;
  const tty = pseudoTerminal(Number(device));
  const isStopped = state === "T";
  return { pid: Number(pid), parent: Number(parent), start, startTicks, command, tty, isStopped };
}

function pseudoTerminal(device: number): string | undefined {
  const major = (device >> 8) & 0xfff;
  const minor = (device & 0xff) | ((device >>> 12) & 0xfff00);
  return major === 136 ? `/dev/pts/${minor}` : undefined;
}

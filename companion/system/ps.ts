import type { Probe, ProcessTable } from "./processes";
import { run } from "./run";

// The start time is printed in the locale's words and the local zone. Paths need UTF-8 to come through whole.
const env = { LC_ALL: "", LC_TIME: "C", LC_CTYPE: "UTF-8", TZ: "UTC" };

/** macOS, and any other system without Linux's /proc. */
export const ps: ProcessTable = {
  cheap: false,
  async probe(pid) {
    const outcome = await run("/bin/ps", ["-ww", "-o", "pid=,ppid=,stat=,tty=,lstart=,comm=", "-p", `${pid}`], { env });
    return outcome.ok ? parseProcess(outcome.stdout) : "unknown";
  },
  async environment(pid) {
    const outcome = await run("/bin/ps", ["eww", "-o", "command=", "-p", `${pid}`], { env });
    return outcome.ok ? parseEnvironment(outcome.stdout) : {};
  },
  /** An argument that holds a space comes back as several. */
  async args(pid) {
    const outcome = await run("/bin/ps", ["-ww", "-o", "args=", "-p", `${pid}`], { env });
    return outcome.ok ? outcome.stdout.trim().split(" ") : [];
  },
  cwd: (pid) => openFile(pid, "cwd"),
  input: (pid) => openFile(pid, "0"),
  async ports(pid) {
    const outcome = await run("lsof", ["-a", "-nP", "-iTCP", "-Fn", "-p", `${pid}`], { env });
    return outcome.ok ? [...outcome.stdout.matchAll(/^n.*:(\d+)->/gm)].map(([, port]) => Number(port)) : [];
  },
  async find(name) {
    const outcome = await run("/bin/ps", ["-Aww", "-o", "pid=,comm="], { env });
    const lines = outcome.ok ? [...outcome.stdout.matchAll(/^ *(\d+) +(?:.*\/)?(.*)/gm)] : undefined;
    return lines?.filter(([, , command = ""]) => name.test(command)).map(([, pid]) => Number(pid));
  },
};

async function openFile(pid: number, descriptor: string): Promise<string | undefined> {
  const outcome = await run("lsof", ["-a", "-d", descriptor, "-Fn", "-p", `${pid}`], { env });
  return outcome.ok ? /^n(.*)/m.exec(outcome.stdout)?.[1] : undefined;
}

export function parseProcess(line: string): Probe {
  const match = /^\s*(\d+)\s+(\d+)\s+(\S+)\s+(\S+)\s+\w+ (\w+ +\d+ [\d:]+ \d{4})\s+(.*)/.exec(line);
  if (!match) return "unknown";
  const [, pid, parent, state = "", tty = "?", started, command = ""] = match;
  if (state.startsWith("Z")) return "gone";
  const startedAt = Date.parse(`${started} UTC`);
  const device = tty.startsWith("?") ? undefined : `/dev/${tty}`;
  return { pid: Number(pid), parent: Number(parent), start: `${startedAt}`, startedAt, command, tty: device };
}

/** `ps` joins the arguments and the variables with spaces, so a value ends where the next name begins. */
export function parseEnvironment(line: string): Record<string, string> {
  const pairs = line.trimEnd().matchAll(/ ([A-Za-z_]\w*)=(.*?)(?= [A-Za-z_]\w*=|$)/gs);
  return Object.fromEntries([...pairs].map(([, name = "", value = ""]) => [name, value]));
}

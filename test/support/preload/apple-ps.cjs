// What Apple's ps would print of this machine's processes, by the source of its adv_cmds:
// - `comm` is the first argument, not the executable's name, and is cut to 16 characters unless it is the last column.
// - Arguments are joined with spaces, with no quotes, and a line break in one is written as an octal escape.
// - No terminal is `??`, and a process that is not found makes the exit status 1.
// - It shows no process's environment. On a Mac that holds for Apple's own programs; here it holds for all.
const { readdirSync, readFileSync } = require("node:fs");

const TICK_MS = 10;

function describe(pid, bootedAt) {
  try {
    const [, name, rest] = /^\d+ \((.*)\) (.*)/s.exec(readFileSync(`/proc/${pid}/stat`, "utf8"));
    const { 0: stat, 1: ppid, 2: group, 4: device, 5: foreground, 19: ticks } = rest.split(" ");
    const argv = readFileSync(`/proc/${pid}/cmdline`, "utf8").replace(/\0+$/, "").split("\0");
    const [, day, date, month, year, time] = /(\w+), 0?(\d+) (\w+) (\d+) (\S+)/.exec(
      new Date(bootedAt + ticks * TICK_MS).toUTCString(),
    );
    const visible = (text) => (text || `(${name})`).replaceAll("\n", "\\012").replaceAll("\t", "\\011");
    return {
      pid: `${pid}`.padStart(5),
      ppid: ppid.padStart(5),
      stat: `${stat}${group === foreground ? "+" : ""}`.padEnd(4),
      tty: (((device >> 8) & 0xfff) === 136 ? `pts/${(device & 0xff) | ((device >>> 12) & 0xfff00)}` : "??").padEnd(8),
      lstart: `${day} ${month} ${date.padStart(2)} ${time} ${year}    `,
      comm: visible(argv[0]),
      args: visible(argv.join(" ")),
      command: visible(argv.join(" ")),
    };
  } catch {
    return undefined;
  }
}

/** With no variables to go by, Beckon would take an agent that another test runs for one of this sandbox's. */
function isOfAnotherSandbox(pid) {
  const own = process.env.BECKON_TEST_ROOT;
  try {
    const root = /(?:^|\0)BECKON_TEST_ROOT=([^\0]*)/.exec(readFileSync(`/proc/${pid}/environ`, "utf8"))?.[1];
    return !!own && !!root && root !== own;
  } catch {
    return false;
  }
}

exports.applePs = (args) => {
  const valueOf = (option) => (args.includes(option) ? args[args.indexOf(option) + 1] : undefined);
  const columns = valueOf("-o").replaceAll("=", "").split(",");
  const bootedAt = /^btime (\d+)/m.exec(readFileSync("/proc/stat", "utf8"))[1] * 1000;
  const unknown = [
    ...args.filter((arg, i) => !/^(-ww|eww|-A|-o|-p)$/.test(arg) && !/^-[op]$/.test(args[i - 1])),
    ...columns.filter((column) => !(column in describe("self", bootedAt))),
  ];
  if (unknown.length) throw new Error(`The stand-in for Apple's ps does not know ${unknown}.`);

  const pids =
    valueOf("-p")?.split(",") ?? readdirSync("/proc").filter((pid) => Number(pid) && !isOfAnotherSandbox(pid));
  const rows = pids.flatMap((pid) => describe(pid, bootedAt) ?? []);
  const cell = (row, column, i) =>
    /^(comm|args)/.test(column) && i < columns.length - 1 ? row[column].slice(0, 16).padEnd(16) : row[column];
  const lines = rows.map((row) => `${columns.map((column, i) => cell(row, column, i)).join(" ")}\n`);
  return { status: rows.length ? 0 : 1, output: lines.join("") };
};

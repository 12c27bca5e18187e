import { parseStat } from "../../../companion/system/procfs";
import { parseEnvironment, parseOpenFiles, parseProcess } from "../../../companion/system/ps";

const stat = (name, state, tty) => `42 (${name}) ${state} 7 42 42 ${tty} -1 0 0 0 0 0 0 0 0 0 20 0 1 0 9001 0 0\n`;

test("/proc: a name with brackets, a high pseudo-terminal, a zombie and nonsense", () => {
  expect(parseStat(stat("a) S (b", "S", 1_083_436), "boot")).toEqual({
    pid: 42,
    parent: 7,
    command: "a) S (b",
    isStopped: false,
    start: "9001@boot",
    startTicks: "9001",
    tty: "/dev/pts/300",
  });
  expect(parseStat(stat("a", "Z", 0), "boot")).toBe("gone");
  expect(parseStat("", "boot")).toBe("unknown");
});

test("ps: a path with spaces, a day of one digit, no terminal, a zombie and nonsense", () => {
  const line = (state, tty) => `  42     7 ${state}   ${tty}  Tue Dec  1 09:05:00 2026     /Apps/My Term.app/term\n`;
  expect(parseProcess(line("S+", "ttys003"))).toMatchObject({
    pid: 42,
    parent: 7,
    command: "/Apps/My Term.app/term",
    startedAt: Date.UTC(2026, 11, 1, 9, 5),
    tty: "/dev/ttys003",
  });
  expect(parseProcess(line("Ss", "??")).tty).toBeUndefined();
  expect(parseProcess(line("Z", "??"))).toBe("gone");
  expect(parseProcess("ps: illegal option")).toBe("unknown");
});

test("ps: a variable's value may hold spaces", () => {
  expect(parseEnvironment(" TMUX=/tmp/my socket,1,0 TMUX_PANE=%3\n")).toEqual({
    TMUX: "/tmp/my socket,1,0",
    TMUX_PANE: "%3",
  });
});

test("lsof: the executable, the folder, the input, served sockets and connections, as macOS lists them", () => {
  const files = [
    ["cwd", "DIR", "/Users/ada/caf\\xc3\\xa9 shop"],
    ["txt", "REG", "/opt/homebrew/Cellar/tmux/3.6a/bin/tmux"],
    ["txt", "REG", "/usr/lib/dyld"],
    ["0", "CHR", "/dev/ttys003"],
    ["5", "unix", "->0x5a1c0e7d3b2f4a61"],
    ["6", "unix", "/private/tmp/tmux-501/default"],
    ["7", "IPv6", "[::1]:50122->[::1]:22"],
    ["8", "IPv4", "*:8080"],
  ];
  expect(parseOpenFiles(`p42\n${files.map(([f, t, n]) => `f${f}\nt${t}\nn${n}\n`).join("")}`)).toEqual({
    executable: "/opt/homebrew/Cellar/tmux/3.6a/bin/tmux",
    cwd: "/Users/ada/café shop",
    input: "/dev/ttys003",
    sockets: ["/private/tmp/tmux-501/default"],
    connections: [{ local: 50122, peer: 22 }],
    ports: [8080],
  });
});

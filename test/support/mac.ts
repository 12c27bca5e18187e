import os from "node:os";
import { basename } from "node:path";
import { createAutomation } from "../../companion/terminals/automation";
import { jump } from "../../companion/terminals/jump";
import { isInView } from "../../companion/terminals/view";
import { processes } from "../../companion/system/processes";
import { parseProcess } from "../../companion/system/ps";
import { shellCommand } from "../../shared/text";
import { onCleanup, sandbox } from "./sandbox";

export const REFUSED =
  "echo '0:9: execution error: Not authorized to send Apple events to Terminal. (-1743)' >&2; exit 1";
export const say = (text) => `printf '%s\\n' ${shellCommand(text)}`;

/**
 * A Mac, in this process: a table of `ps` lines, and scripts for its programs. The agent is pid 100, in a login shell of
 * `terminal`, which is pid 97 and in front. `above` are its ancestors, on another tty, and `others` the commands of pids from 50 up. `replies` gives osascript a shell command for each script that holds a text.
 */
export function mac(
  terminal,
  { env = undefined, tty = "ttys003", replies = {}, grants = {}, above = [], others = [] } = {},
) {
  const box = sandbox();
  const restored = [jest.replaceProperty(process, "env", { HOME: box.home, PATH: box.bin })];
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "darwin", configurable: true });

  const commands = ["claude", "-zsh", "/usr/bin/login", terminal, ...above];
  const top = 101 - commands.length;
  const line = (pid) =>
    `${pid} ${pid <= top ? 1 : pid - 1} S ${pid <= top ? "??" : pid > 97 ? tty : "ttys000"} Fri Dec 25 09:00:00 2026     ${commands[100 - pid] ?? others[pid - 50]}`;
  const table = {
    probe: async (pid) => parseProcess(line(pid)),
    find: async (name) =>
      others.flatMap((command, i) => (name.test(basename(command)) ? parseProcess(line(50 + i)) : [])),
    args: async () => [],
  };
  const files = { cwd: "/Users/ada/shop", sockets: [], connections: [] };
  const { kill } = process;
  const spies = [
    jest.spyOn(process, "kill").mockImplementation((pid, signal) => (pid <= 100 && !signal) || kill(pid, signal)),
    jest.spyOn(processes, "read").mockReturnValue(table),
    jest.spyOn(os, "homedir").mockReturnValue(box.home),
    jest.spyOn(processes, "environment").mockResolvedValue(env),
    jest.spyOn(processes, "openFiles").mockResolvedValue(files),
  ];
  onCleanup(() => {
    Object.defineProperty(process, "platform", { value: platform });
    spies.forEach((spy) => spy.mockRestore());
    restored.forEach((property) => property.restore());
  });

  const cases = Object.entries(replies).map(([text, reply]) => `*${shellCommand(text)}*) ${reply} ;;`);
  const osascript = box.standIn("osascript", `PATH=/usr/bin:/bin; case $2 in ${cases.join("\n")} esac`);
  const opened = box.standIn("open");
  const lsappinfo = (info) =>
    box.standIn(
      "lsappinfo",
      `case $1 in front) echo ASN:0x0-0x1001: ;; find) echo ASN:0x0-0x1001: ;; *) ${say(info)} ;; esac`,
    );
  const ioreg = (locked, idle) =>
    box.standIn("ioreg", say(`| "IOConsoleLocked" = ${locked}\n| |   "HIDIdleTime" = ${idle}`));
  lsappinfo('"pid"=97\n"CFBundleIdentifier"="com.googlecode.iterm2"');
  ioreg("No", 13_231_015_208);

  const automation = createAutomation(grants, () => {});
  const facts = { terminal: { process: { pid: 100 }, env: {} }, title: "Fix the login test", cwd: "/Users/ada/shop" };
  return {
    box,
    facts,
    files,
    automation,
    opened,
    lsappinfo,
    ioreg,
    /** Each call of osascript, as its script and then its arguments. */
    scripts: () => osascript().map(([, script, , ...args]) => [script, ...args]),
    jump: (inClient = undefined) => jump(facts, automation.orIn(inClient)),
    previewJump: () => jump(facts, automation, "preview"),
    isInView: (table = undefined) => isInView({ ...facts, table }, automation, 120_000),
  };
}

import { appendFileSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { notifyEdit, titleEdit } from "../../../../companion/agents/codex/config";
import { read, sandbox, write } from "../../../support/sandbox";

const MINE = { hooks: [{ type: "command", command: "say done" }] };

function codex(hooks = { Stop: [MINE] }, config = 'notify = ["mine"]\n') {
  const box = sandbox();
  box.standIn("tmux");
  const folder = (box.env.CODEX_HOME = join(box.home, "codex"));
  const [hooksFile, configFile] = [join(folder, "hooks.json"), join(folder, "config.toml")];
  write(hooksFile, JSON.stringify({ hooks }, null, 2));
  write(configFile, config);
  const change = (edit) => {
    const content = JSON.parse(read(hooksFile));
    edit(content.hooks);
    write(hooksFile, content);
  };
  const said = async (...args) => (await box.beckon(...args)).stdout;
  return {
    box,
    hooksFile,
    configFile,
    change,
    said,
    hooks: () => JSON.parse(read(hooksFile)).hooks,
    setUp: (...more) => said("setup", "--yes", "--no-service", ...more),
  };
}

test("setup appends after the user's hooks, leaves their notify, explains trust, and is undone to the byte", async () => {
  const c = codex();
  const before = [c.hooksFile, c.configFile].map(read);
  const output = await c.setUp("--codex-notify");
  expect(output).toContain('"Trust all and continue"');
  expect(output).toContain("You have your own, and Codex runs only one.");
  const command = '/bin/sh "$HOME/.beckon/hook" codex Stop 2>/dev/null || cat >/dev/null';
  expect(c.hooks().Stop).toEqual([MINE, { hooks: [{ type: "command", command, timeout: 3 }] }]);
  expect(parse(read(c.configFile))).toEqual({
    notify: ["mine"],
    tui: { terminal_title: ["activity", "thread-name", "project-name", "session-id"] },
  });
  await c.said("uninstall", "--yes");
  expect([c.hooksFile, c.configFile].map(read)).toEqual(before);
});

test("where there is no tmux, setup does not offer to change the terminal's title", async () => {
  const c = codex();
  c.box.preload(`const fs = require("fs"), { statSync } = fs;
    fs.statSync = (file, ...rest) => statSync(String(file).replace(/\\/tmux$/, "/no-tmux"), ...rest);`);
  expect(await c.setUp()).not.toContain("config.toml");
  expect(read(c.configFile)).toBe('notify = ["mine"]\n');
});

test("notify is set only when asked for, and files that setup made go with it", async () => {
  const box = sandbox();
  box.standIn("tmux");
  write(join(box.home, ".codex/other"), "");
  const configFile = join(box.home, ".codex/config.toml");
  await box.beckon("setup", "--yes", "--no-service");
  expect(parse(read(configFile)).notify).toBeUndefined();
  await box.beckon("setup", "--yes", "--no-service", "--codex-notify");
  expect(parse(read(configFile)).notify).toHaveLength(4);
  await box.beckon("uninstall", "--yes");
  expect([configFile, join(box.home, ".codex/hooks.json")].map(existsSync)).toEqual([false, false]);
});

test("an install that lacks an event is outdated, and setup adds it once", async () => {
  const c = codex();
  await c.setUp();
  const whole = c.hooks();
  c.change((hooks) => delete hooks.Interrupt);
  expect(await c.said("doctor")).toContain("Codex's hooks in ~/codex are outdated.");
  await c.setUp();
  await c.setUp();
  expect(c.hooks()).toEqual(whole);
});

test("uninstall keeps a hook that was added later, and warns that it has moved", async () => {
  const c = codex();
  await c.setUp();
  c.change((hooks) => hooks.Interrupt.push(MINE));
  expect(await c.said("uninstall", "--yes")).toContain("Your later hooks for Interrupt have moved up");
  expect(c.hooks()).toEqual({ Stop: [MINE], Interrupt: [MINE] });
});

test("uninstall finds its lines in config.toml with the backups gone", async () => {
  const c = codex({}, 'model = "x"\n');
  await c.setUp("--codex-notify");
  rmSync(c.box.paths.backups, { recursive: true });
  await c.said("uninstall", "--yes");
  expect(read(c.configFile)).toBe('model = "x"\n');
});

test("a session-id that the user put in the title stays", async () => {
  const config = '[tui]\nterminal_title = ["activity", "session-id"]\n';
  const c = codex({}, config);
  await c.setUp();
  await c.said("uninstall", "--yes");
  expect(read(c.configFile)).toBe(config);
});

test("doctor reports untrusted hooks, and a shell that prints", async () => {
  const c = codex();
  await c.setUp();
  const untrusted = await c.said("doctor");
  expect(untrusted).toContain("✗ Beckon's hooks are untrusted in ~/codex");
  expect(untrusted).toContain("Codex's panel in an editor never asks, so run `codex` once in a terminal");
  for (const [event, groups] of Object.entries(c.hooks()).filter(([name]) => name !== "PreToolUse")) {
    const key = `${c.hooksFile}:${event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase()}:${groups.length - 1}:0`;
    appendFileSync(c.configFile, `[hooks.state."${key}"]\ntrusted_hash = "sha256:0"\n`);
  }
  const before = await c.said("doctor");
  expect(before).toContain("✗ Beckon's hooks for PreToolUse are untrusted");
  expect(before).not.toContain("login shell");
  appendFileSync(c.configFile, "enabled = false\n");
  expect(await c.said("doctor")).toMatch(/✗ Beckon's hooks for \w+ are switched off/);

  write((c.box.env.BASH_ENV = join(c.box.home, ".zshenv")), "echo Welcome back");
  expect(await c.said("doctor")).toMatch(/✗ Your login shell, \S+, prints "Welcome back"/);
});

describe.each([
  ["nothing", ""],
  ["no last line end", 'model = "x"'],
  ["a [tui] table and CRLF", '# mine\r\n[tui] # looks\r\ntheme = "dark"\r\n\r\n[other]\r\nbig = 9007199254740993\r\n'],
  [
    "a list of its own",
    "[tui]\nterminal_title = [\n  'project', # first\n  'activity',\n]\nstatus_line = ['activity']\n",
  ],
  ["dotted keys", 'tui.theme = "dark"\n'],
  ["only a subtable", "[tui.keymap]\nx = 1\n"],
  ["a table inside a string", 'prompt = """\n[tui]\n"""\n'],
])("a config.toml with %s", (_, text) => {
  const site = { folder: "/", command: (event) => `hook "$HOME" ${event}` };
  const LATER = '\n[hooks.state."x"]\ntrusted_hash = "y"\n';

  test.each([titleEdit(site), notifyEdit(site)])(
    "gets the $name, and loses just that after Codex has written to it",
    (edit) => {
      const changed = edit.apply(text);
      const { notify, tui } = parse(changed, { integersAsBigInt: true });
      expect((notify ?? tui.terminal_title).at(-1)).toBe(edit.name === "title" ? "session-id" : "beckon");
      expect(edit.apply(changed)).toBe(changed);
      expect(edit.undo(changed + LATER)).toBe(text + LATER);
    },
  );
});

test("a config.toml that cannot take the change is refused, not mangled", () => {
  const edit = titleEdit({ folder: "/" });
  expect(() => edit.apply('tui = { theme = "dark" }\n')).toThrow("cannot tell how to change it safely");
  expect(() => edit.apply('token = "secret\n')).toThrow(/^it is not valid TOML \(line 1\)$/);
});

import { existsSync, readdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { findOnPath } from "../../../companion/system/run";
import { STARTED_BY } from "../../../shared/environment";
import { BASH, BECKON, end, read, sandbox, write, writeProfile } from "../../support/sandbox";

const SETTINGS = '{ "model": "opus" }\n';
const hooksFile = (folder) => join(folder, "skills/beckon/hooks/hooks.json");
const commandOf = (folder, event) => JSON.parse(read(hooksFile(folder))).hooks[event][0].hooks[0].command;
const tree = (folder) => readdirSync(folder, { recursive: true }).sort();

function withClaude(options = {}) {
  const box = sandbox(options);
  const folder = join(box.home, ".claude");
  write(join(folder, "settings.json"), SETTINGS);
  return { ...box, folder };
}

test("setup connects Claude Code and starts the companion, and the installed command reaches it", async () => {
  const box = withClaude();
  const { code, stdout } = await box.beckon("setup", "--yes");
  expect(code).toBe(0);
  expect(stdout).toContain("Connect Claude Code by adding to ~/.claude/skills");
  expect(stdout).toContain("Left for you:\n  - Type /reload-plugins");
  expect(read(join(box.folder, "settings.json"))).toBe(SETTINGS);

  const command = commandOf(box.folder, "PermissionRequest");
  expect(command).toBe('/bin/sh "$HOME/.beckon/hook" claude PermissionRequest 2>/dev/null || cat >/dev/null');
  box.bePatient();
  await box.exec("/bin/sh", ["-c", command], { input: JSON.stringify({ session_id: "a", ...BASH }) });
  await box.expectRows([{ state: "waiting" }]);
  expect((await box.exec(join(box.home, ".local/bin/beckon"), ["list"])).stdout).toContain("1 waiting");
});

test("only the tool events are async", async () => {
  const box = withClaude();
  await box.beckon("setup", "--yes", "--no-service");
  const events = Object.entries(JSON.parse(read(hooksFile(box.folder))).hooks);
  expect(events.filter(([, [{ hooks }]]) => hooks[0].async).map(([event]) => event)).toEqual([
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "PostToolBatch",
  ]);
  expect((await box.beckon("list")).code).toBe(3);
});

test("no event is registered whose hook would replace what the agent does, and one that is removed stays so", async () => {
  const box = withClaude();
  await box.beckon("setup", "--yes", "--no-service");
  expect(Object.keys(JSON.parse(read(hooksFile(box.folder))).hooks).join(" ")).toBe(
    "SessionStart SessionEnd UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure PostToolBatch PermissionRequest Elicitation " +
      "ElicitationResult Notification Stop StopFailure Interrupt SubagentStop PreCompact PostCompact",
  );
  rmSync(join(box.folder, "skills"), { recursive: true });
  await box.beckon("start");
  expect((await box.beckon("doctor")).stdout).toContain("hooks in ~/.claude are missing");
  expect(tree(box.folder)).toEqual(["settings.json"]);
});

test.each([
  [["--dry-run"], 0, "Nothing was changed."],
  [[], 1, "Add --yes to go ahead."],
])("setup %j with no terminal says its plan and changes nothing", async (flags, status, words) => {
  const box = withClaude({ config: null });
  const before = tree(box.home);
  const { code, stdout, stderr } = await box.beckon("setup", ...flags);
  expect(code).toBe(status);
  expect(stdout).toContain("Setup will:\n  - Install Beckon in ~/.beckon");
  expect(stdout + stderr).toContain(words);
  expect(tree(box.home)).toEqual(before);
});

test("it finds the system's curl with no PATH, and refuses where there is none", async () => {
  const setUp = (box) =>
    box.exec(process.execPath, [BECKON, "setup", "--yes", "--no-service"], { env: { PATH: undefined } });
  expect(await setUp(withClaude({ config: null }))).toMatchObject({ code: 0, stderr: "" });
  const box = withClaude({ config: null });
  box.preload(`const fs = require("fs"), { statSync } = fs;
    fs.statSync = (file, ...rest) => statSync(String(file).replace(/\\/curl$/, "/no-curl"), ...rest);`);
  expect(await setUp(box)).toMatchObject({
    code: 1,
    stderr: "curl was not found, and the hooks need it.\nInstall curl.\n",
  });
  expect(existsSync(box.paths.home)).toBe(false);
});

test("run again, it replaces the app, restarts the companion and keeps the sessions", async () => {
  const box = withClaude();
  await box.beckon("setup", "--yes");
  await box.agent("a").hook("PermissionRequest", BASH);
  const [[{ since }], { pid }, files] = [await box.expectRows([{}]), await box.ask("status"), tree(box.folder)];
  write(join(box.paths.app, "left-by-an-older-release"), "");

  expect((await box.beckon("setup", "--yes")).code).toBe(0);
  expect(readdirSync(box.paths.app)).not.toContain("left-by-an-older-release");
  expect((await box.ask("status")).pid).not.toBe(pid);
  expect(await box.rows()).toMatchObject([{ state: "waiting", since }]);
  expect(tree(box.folder)).toEqual(files);
  expect((await box.exec(box.paths.launcher, ["setup", "--yes"])).code).toBe(0);
});

test("each CLAUDE_CONFIG_DIR stays connected, and one that cannot be written does not hold back the rest", async () => {
  const box = withClaude();
  const setUp = (name) => box.exec(BECKON, ["setup", "--yes"], { env: { CLAUDE_CONFIG_DIR: join(box.home, name) } });
  await setUp("work");
  write(join(box.home, "broken/skills"), "a file");
  const { code, stdout } = await setUp("broken");
  expect(code).toBe(1);
  expect(stdout).toMatch(/✗ .* to ~\/broken\/skills\n {2}Cannot write/);

  await box.beckon("stop");
  box.agent("a", { folder: join(box.home, "work") }).status("waiting");
  await box.beckon("start");
  expect(await box.rows()).toMatchObject([{ state: "waiting" }]);
  expect([box.folder, join(box.home, "work")].map(hooksFile).map(existsSync)).toEqual([true, true]);
});

test("with BECKON_HOME the hook names that folder, whatever it is called", async () => {
  const box = withClaude();
  box.env.BECKON_HOME = join(box.root, 'a "$b" `c`');
  await box.beckon("setup", "--yes", "--no-service");
  const launcher = join(box.env.BECKON_HOME, "bin/beckon");
  delete box.env.BECKON_HOME;
  await new Promise((resolve) => box.background(launcher, ["serve"], { stdio: "pipe" }).stdout.once("data", resolve));
  box.bePatient();
  await box.exec("/bin/sh", ["-c", commandOf(box.folder, "SessionStart")], { input: '{"session_id":"a"}' });
  expect(JSON.parse((await box.exec(launcher, ["list", "--json"])).stdout).sessions).toHaveLength(1);
});

test.each(["app/main.py", "hook"])("a BECKON_HOME that holds the user's own %s loses nothing", async (name) => {
  const box = withClaude();
  box.env.BECKON_HOME = join(box.home, "tools");
  write(join(box.env.BECKON_HOME, name), "mine");
  expect(await box.beckon("setup", "--yes")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("is not Beckon's"),
  });
  await box.beckon("uninstall", "--yes", "--purge");
  expect(read(join(box.env.BECKON_HOME, name))).toBe("mine");
});

test("the launcher finds another Node when its own is gone", async () => {
  const box = withClaude();
  await box.beckon("setup", "--yes", "--no-service");
  write(box.paths.launcher, read(box.paths.launcher).replace(/^node=.*/m, "node=/gone/node"));
  symlinkSync(process.execPath, join(box.bin, "node"));
  expect(await box.exec(box.paths.launcher, ["config", "get", "port"], { env: { PATH: box.bin } })).toMatchObject({
    code: 0,
    stdout: "0\n",
  });
});

test.each([
  ["project/node_modules/.bin", true],
  ["global/bin", false],
])("with a beckon in %s on the PATH, setup links its own: %s", async (name, isLinked) => {
  const box = withClaude();
  const folder = join(box.root, name);
  write(join(folder, "beckon"), "", 0o755);
  await box.exec(BECKON, ["setup", "--yes", "--no-service"], { env: { PATH: `${folder}:${box.env.PATH}` } });
  expect(existsSync(join(box.home, ".local/bin/beckon"))).toBe(isLinked);
});

test("another program called beckon is left alone", async () => {
  const box = withClaude();
  const link = join(box.home, ".local/bin/beckon");
  write(link, "");
  rmSync(link);
  symlinkSync(findOnPath("true"), link);
  await box.beckon("setup", "--yes", "--no-service");
  await box.beckon("uninstall", "--yes");
  expect(readlinkSync(link)).toBe(findOnPath("true"));
});

describe("uninstall", () => {
  test("keeps the settings, and with --purge leaves no file of Beckon's", async () => {
    const box = withClaude();
    await box.beckon("setup", "--yes");
    expect((await box.exec(box.paths.launcher, ["uninstall", "--yes"])).stdout).toContain("With --purge, the settings");
    expect((await box.beckon("list")).code).toBe(3);
    expect(tree(box.paths.home)).toEqual(["beckon.log", "config.json", "endpoint.json", "state.json"]);
    // A companion that is killed leaves its journal behind.
    write(`${box.paths.state}.journal`, "");
    await box.beckon("uninstall", "--yes", "--purge");
    expect(tree(box.home)).toEqual([".claude", ".claude/settings.json"]);
  });

  test("leaves the plugin's folder, empty, while a session runs", async () => {
    const box = withClaude();
    await box.beckon("setup", "--yes", "--no-service");
    const agent = box.agent("a");
    agent.status("idle");
    expect((await box.beckon("uninstall", "--yes")).stdout).toContain("~/.claude/skills/beckon stays, empty");
    expect(tree(join(box.folder, "skills"))).toEqual(["beckon"]);
    await end(agent.child);
    await box.beckon("uninstall", "--yes");
    expect(existsSync(join(box.folder, "skills"))).toBe(false);
  });

  test("does not purge what is not Beckon's", async () => {
    const box = withClaude();
    await box.beckon("setup", "--yes", "--no-service");
    write(join(box.paths.home, "config.json.mine"), "");
    await box.beckon("uninstall", "--yes", "--purge");
    expect(tree(box.paths.home)).toEqual(["config.json.mine"]);
  });
});

test("from Raycast, a link is judged by the PATH of the user's shell", async () => {
  const box = withClaude();
  writeProfile(box, 'PATH="$HOME/.local/bin:/usr/bin:/bin"');
  const env = { PATH: undefined, [STARTED_BY]: "1.104.25" };
  const { stdout } = await box.exec(process.execPath, [BECKON, "setup", "--yes", "--no-service"], { env });
  expect(stdout).toContain("✓ Link ~/.local/bin/beckon");
  expect(stdout).not.toContain("not on your PATH");
});

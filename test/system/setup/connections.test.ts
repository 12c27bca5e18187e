import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { BECKON, read, sandbox, write } from "../../support/sandbox";

const SETUP = ["setup", "--yes", "--no-service"];
const hasPlugin = (folder) => existsSync(join(folder, "skills/beckon/hooks/hooks.json"));

function withAgents() {
  const box = sandbox();
  const [claude, codex, work] = [".claude", ".codex", "work"].map((name) => join(box.home, name));
  for (const folder of [claude, codex]) mkdirSync(folder);
  return { box, claude, codex, work };
}

test("one agent, or one of its folders, is connected and disconnected alone, and setup keeps to that", async () => {
  const { box, claude, codex, work } = withAgents();
  expect((await box.beckon("connect", "claude", work, "--yes")).code).toBe(0);
  expect([hasPlugin(work), hasPlugin(claude), readdirSync(codex), existsSync(box.paths.hook)]).toEqual([
    true,
    false,
    [],
    true,
  ]);

  await box.beckon(...SETUP);
  await box.beckon("disconnect", "claude", claude, "--yes");
  expect((await box.beckon(...SETUP)).stdout).toContain("~/.claude was left out, since you have disconnected it");
  expect([hasPlugin(work), hasPlugin(claude), existsSync(join(codex, "hooks.json"))]).toEqual([true, false, true]);

  box.agent("a").status("waiting");
  box.agent("b", { folder: work }).status("waiting");
  await box.serve();
  expect(await box.rows()).toMatchObject([{ id: "claude:b" }]);

  await box.beckon("connect", "claude", "--yes");
  expect(hasPlugin(claude)).toBe(true);
  await box.expectRows([{}, {}]);
  expect(await box.beckon("disconnect", "codex", work, "--yes")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("~/work is not a config folder of Codex"),
  });
});

test("a folder that the user deleted is not made again, also while a variable still names it", async () => {
  const { box, work } = withAgents();
  const setUp = () => box.exec(BECKON, SETUP, { env: { CLAUDE_CONFIG_DIR: work } });
  await setUp();
  rmSync(work, { recursive: true });
  expect(await setUp()).toMatchObject({ code: 0, stdout: expect.stringContaining("since you have deleted it") });
  expect(existsSync(work)).toBe(false);
  await box.beckon("disconnect", "claude", work, "--yes");
  expect([(await box.beckon(...SETUP)).stdout.includes("~/work"), existsSync(work)]).toEqual([false, false]);
});

test("setups that run at once all succeed, and leave a whole app", async () => {
  const { box, codex } = withAgents();
  await box.beckon(...SETUP);
  const tree = () => readdirSync(box.paths.app, { recursive: true }).sort();
  const [before, hooks] = [tree(), read(join(codex, "hooks.json"))];
  const outcomes = await Promise.all([1, 2, 3].map(() => box.beckon(...SETUP)));
  expect(outcomes.map(({ code, stderr }) => [code, stderr])).toEqual(Array(3).fill([0, ""]));
  expect([tree(), read(join(codex, "hooks.json"))]).toEqual([before, hooks]);
  expect((await box.exec(box.paths.launcher, ["--version"])).code).toBe(0);
});

test("an uninstall that cannot finish keeps the command and the backups, and finishes when it is run again", async () => {
  const { box, codex } = withAgents();
  const [file, original] = [join(codex, "hooks.json"), '{ "hooks": {} }'];
  write(file, original);
  await box.beckon(...SETUP);
  const installed = read(file);
  const uninstall = () => box.exec(join(box.home, ".local/bin/beckon"), ["uninstall", "--yes", "--purge"]);

  write(file, `${installed},`);
  expect(await uninstall()).toMatchObject({ code: 1, stdout: expect.stringContaining("This was left undone") });
  write(file, installed);
  expect((await uninstall()).code).toBe(0);
  expect([read(file), existsSync(box.paths.home)]).toEqual([original, false]);
});

test("a user's file, and its backup, are on the disk before they take their names", async () => {
  const { box, codex } = withAgents();
  write(join(codex, "hooks.json"), "{}");
  box.preload(`const fs = require("fs"), { writeFileSync, renameSync } = fs, flushed = new Set();
    fs.writeFileSync = (file, data, options) => (options?.flush && flushed.add(file), writeFileSync(file, data, options));
    fs.renameSync = (from, to) => (console.log(flushed.has(from) ? "flushed" : "unflushed", to), renameSync(from, to));`);
  const renames = (await box.beckon("connect", "codex", "--yes")).stdout.match(/^\w*flushed(?= .*hooks\.json$)/gm);
  expect(renames).toEqual(["flushed", "flushed"]);
});

test("a running companion follows a folder as soon as it is connected", async () => {
  const { box, work } = withAgents();
  await box.serve();
  box.agent("a", { folder: work }).status("waiting");
  await box.beckon("connect", "claude", work, "--yes");
  await box.expectRows([{ state: "waiting" }]);
});

test("a disconnection counts only once it has worked, only for its agent, and outlasts an uninstall", async () => {
  const { box, claude, codex } = withAgents();
  const file = join(codex, "hooks.json");
  const leftOut = async () => (await box.beckon(...SETUP)).stdout.match(/\S+(?= was left out)/g);
  await box.beckon(...SETUP);
  const installed = read(file);
  write(file, `${installed},`);
  expect((await box.beckon("disconnect", "codex", "--yes")).code).toBe(1);
  write(file, installed);
  for (const verb of ["connect", "disconnect"]) await box.beckon(verb, "gemini", claude, "--yes");
  await box.beckon("uninstall", "--yes");
  expect([await leftOut(), hasPlugin(claude)]).toEqual([null, true]);

  await box.beckon("disconnect", "codex", "--yes");
  await box.beckon("uninstall", "--yes");
  expect(await leftOut()).toEqual(["~/.codex"]);
});

test("uninstall finishes beside a broken file that it never wrote, and finds its link with the home gone", async () => {
  const { box, codex } = withAgents();
  for (const name of ["hooks.json", "config.toml"]) write(join(codex, name), '{ "a": 1,, }');
  await box.beckon(...SETUP);
  rmSync(box.paths.home, { recursive: true });
  expect((await box.beckon("uninstall", "--yes")).code).toBe(0);
  expect(existsSync(join(box.home, ".local/bin")) ? readdirSync(join(box.home, ".local/bin")) : []).toEqual([]);
});

test("doctor mends an app that has lost its bundle", async () => {
  const { box } = withAgents();
  await box.beckon(...SETUP);
  rmSync(join(box.paths.app, "dist/beckon.js"));
  expect((await box.beckon("doctor", "--fix", "--yes")).stdout).not.toContain("Restart Beckon");
  expect(await box.rows()).toEqual([]);
});

test("the mod is a plugin of its own, in the folder that setup names, and uninstall removes it", async () => {
  const { box, claude } = withAgents();
  expect((await box.beckon(...SETUP)).stdout).toContain("Connect Claude Code by adding to ~/.claude/skills\n");
  const hooksOf = (plugin) => Object.keys(JSON.parse(read(join(claude, "skills", plugin, "hooks/hooks.json"))));
  expect(["beckon", "beckon-reply"].map(hooksOf)).toEqual([["hooks"], ["modules"]]);
  const hooks = join(claude, "skills/beckon-reply/hooks");
  expect(read(join(hooks, "mod.js"))).toContain('"~/.beckon/beckon.sock"');
  for (const module of ["replies.js", "tool-events.js"]) write(join(hooks, module), "// Written by 0.2.0");
  await box.beckon("uninstall", "--yes");
  expect(readdirSync(claude)).toEqual([]);
});

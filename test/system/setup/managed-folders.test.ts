import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { AGENTS } from "../../../companion/agents/index";
import { onCleanup, read, sandbox, write } from "../../support/sandbox";

/** Changes what is in a folder, as its manager does, and leaves it read-only. */
function manage(folder, change = () => {}) {
  mkdirSync(folder, { recursive: true });
  chmodSync(folder, 0o755);
  change();
  chmodSync(folder, 0o555);
  onCleanup(() => existsSync(folder) && chmodSync(folder, 0o755));
}

async function stateOf(box, label) {
  const { stdout } = await box.beckon("doctor");
  return new RegExp(`${label}'s hooks in \\S+ are (\\w+)`).exec(stdout)?.[1];
}

test("Claude Code with a read-only skills folder is connected by the setting that setup gives", async () => {
  const box = sandbox();
  const [store, settings] = [join(box.root, "store"), join(box.home, ".claude/settings.json")];
  manage(store);
  write(settings, {});
  symlinkSync(store, join(box.home, ".claude/skills"));
  const { code, stdout } = await box.beckon("connect", "claude", "--yes");
  expect([code, read(settings), readdirSync(store)]).toEqual([1, "{}", []]);
  expect(await stateOf(box, "Claude Code")).toBe("missing");

  write(settings, /^\{.*/m.exec(stdout)[0]);
  const plugins = JSON.parse(read(settings)).env.CLAUDE_CODE_PLUGIN_DIRS.replace("~", box.home);
  expect(readdirSync(plugins)).toEqual(["beckon", "beckon-reply", "beckon-rerun", "beckon-subagents"]);
  expect(await stateOf(box, "Claude Code")).toBe("installed");

  const hooks = join(plugins, "beckon/hooks/hooks.json");
  write(hooks, {});
  expect((await box.beckon("connect", "claude", "--yes")).code).toBe(0);
  expect(read(hooks)).toContain("PermissionRequest");
  expect((await box.beckon("uninstall", "--yes", "--purge")).code).toBe(0);
  expect(existsSync(box.paths.home)).toBe(false);
});

test.each([
  ["opencode", "OpenCode", ".config/opencode/plugins"],
  ["copilot", "Copilot CLI", ".copilot/hooks"],
])("%s with a read-only folder is connected by the links that setup gives", async (name, label, folder) => {
  const box = sandbox();
  const plugins = join(box.home, folder);
  manage(plugins);
  const { stdout } = await box.beckon("connect", name, "--yes");
  const links = [...stdout.matchAll(/^~(\S+) -> ~(\S+)$/gm)].map((match) =>
    match.slice(1).map((path) => box.home + path),
  );
  manage(plugins, () => links.forEach(([link, target]) => symlinkSync(target, link)));
  expect(await stateOf(box, label)).toBe("installed");

  expect(await box.beckon("disconnect", name, "--yes")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(`Take these out.*\n~/${folder}/beckon.js`),
  });
  manage(plugins, () => links.forEach(([link]) => rmSync(link)));
  expect((await box.beckon("disconnect", name, "--yes")).code).toBe(0);
  expect(existsSync(box.paths.mirrors)).toBe(false);
});

test.each([
  ["codex", "Codex", ".codex/hooks.json"],
  ["qwen", "Qwen Code", ".qwen/settings.json"],
])("%s with a read-only file is connected by the snippet that setup gives", async (name, label, path) => {
  const box = sandbox();
  const file = join(box.home, path);
  write(file, {}, 0o444);
  const { stdout } = await box.beckon("connect", name, "--yes");
  rmSync(file);
  write(file, /^\{ "hooks".*^\} \}$/ms.exec(stdout)[0], 0o444);
  expect(await stateOf(box, label)).toBe("installed");
});

test.each(AGENTS)("$label: the plan names where a link leads, and nothing else is written", async ({ name }) => {
  const box = sandbox();
  const [folder, real] = [join(box.home, "config"), join(box.home, "dotfiles")];
  mkdirSync(real);
  symlinkSync(real, folder);
  const [plan] = (await box.beckon("connect", name, folder, "--yes")).stdout.split("✓");
  const named = plan.match(/(?<=~\/dotfiles\/)[^\s)]+/g);
  const written = readdirSync(real, { recursive: true });
  expect(written).toEqual(expect.arrayContaining(named));
  const isNamed = (path) => named.some((each) => each.startsWith(path) || path.startsWith(each));
  expect(written.filter((path) => !isNamed(path))).toEqual([]);
});

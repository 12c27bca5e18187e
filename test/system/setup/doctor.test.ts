import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ASK_ADMINISTRATOR, diagnosePolicy } from "../../../companion/agents/install/diagnosis";
import { applySteps } from "../../../companion/setup/apply";
import { toSteps } from "../../../companion/setup/plans";
import { shellCommand } from "../../../shared/text";
import { open } from "../../support/raycast";
import { testWith } from "../../support/needs";
import { BECKON, eventually, sandbox, write } from "../../support/sandbox";
import { terminal } from "../../support/tmux";

async function doctor(box) {
  const { code, stdout } = await box.beckon("doctor", "--json");
  const { ok, findings } = JSON.parse(stdout);
  const problems = findings.filter(({ level }) => level === "problem");
  expect([code, ok]).toEqual(problems.length ? [1, false] : [0, true]);
  return {
    problems: problems.map(({ message, remedy }) => `${message} ${remedy}`),
    text: findings.map(({ message }) => message).join("\n"),
  };
}

async function installed() {
  const box = sandbox();
  mkdirSync(join(box.home, ".claude"));
  await box.beckon("setup", "--yes");
  return box;
}

test("before setup it says only that", async () => {
  const box = sandbox();
  mkdirSync(join(box.home, ".claude"));
  expect(await box.beckon("doctor")).toMatchObject({
    code: 1,
    stdout: "✗ Beckon is not set up.\n  Run `beckon setup`.\n",
  });
  expect((await box.beckon("doctor", "--fix", "--yes")).code).toBe(0);
  expect((await doctor(box)).text).toContain("Claude Code's hooks in ~/.claude are installed.");
});

/** A machine that was set up before it had Claude Code, and has lost its copy of Beckon since. */
async function damaged() {
  const box = sandbox();
  await box.beckon("setup", "--yes", "--no-service");
  rmSync(box.paths.app, { recursive: true });
  mkdirSync(join(box.home, ".claude"));
  return box;
}

test("it names each missing part, with its remedy", async () => {
  const box = await damaged();
  expect((await doctor(box)).problems).toEqual([
    "Some of Beckon's files are missing from ~/.beckon. Run `beckon setup`.",
    "Beckon is not running. Start it with `beckon start`.",
    `Claude Code's hooks in ~/.claude are missing. Run \`beckon connect claude ${shellCommand(join(box.home, ".claude"))}\`.`,
  ]);
});

test("it says when the agent and the menu bar were last heard", async () => {
  const box = await installed();
  expect((await doctor(box)).text).toContain("No session of Claude Code has reported yet.");
  await box.agent("a").hook("SessionStart");
  await open("agent-status", box);
  const { problems, text } = await doctor(box);
  expect(problems).toEqual([]);
  expect(text).toMatch(/Claude Code last reported \d+s ago/);
  expect(text).toMatch(/The menu bar last refreshed \d+s ago/);
});

test("it notices an outdated hook script and outdated hooks, which setup mends", async () => {
  const box = await installed();
  await open("agent-status", box);
  write(box.paths.hook, "exit 0");
  rmSync(join(box.home, ".claude/skills/beckon/hooks/hooks.json"));
  expect((await doctor(box)).problems).toEqual([
    "Beckon's files in ~/.beckon are outdated. Run `beckon setup`.",
    `Claude Code's hooks in ~/.claude are outdated. Run \`beckon connect claude ${shellCommand(join(box.home, ".claude"))}\`.`,
  ]);
  await box.beckon("setup", "--yes");
  expect((await doctor(box)).problems).toEqual([]);
});

test("it mentions settings of Claude's own that double or silence Beckon", async () => {
  const box = await installed();
  expect((await doctor(box)).text).toContain("preferredNotifChannel: auto");
  write(join(box.home, ".claude.json"), { preferredNotifChannel: "notifications_disabled" });
  write(join(box.home, ".claude/settings.json"), { disableAllHooks: true });
  const { problems, text } = await doctor(box);
  expect(text).not.toContain("preferredNotifChannel");
  expect(problems).toContainEqual(expect.stringMatching(/^disableAllHooks in ~\/.claude\/settings.json/));
});

test("it names a variable that keeps an agent from loading Beckon", async () => {
  const box = await installed();
  mkdirSync(join(box.home, ".qwen"));
  await box.beckon("setup", "--yes", "--no-service");
  box.env.QWEN_CODE_SAFE_MODE = "1";
  expect((await doctor(box)).problems).toContain(
    "QWEN_CODE_SAFE_MODE is set, so Qwen Code does not report to Beckon. Unset it.",
  );
});

testWith(["tmux"], "it names a session that was started with a flag that silences it", async () => {
  const box = await installed();
  const program = join(box.root, "claude");
  write(program, "console.log('ready'); setTimeout(Date, 6e5)");
  await (await terminal(box, [process.execPath, program, "--bare"])).shows("ready");
  expect((await doctor(box)).text).toMatch(/Claude Code on \S+ runs with --bare/);
});

test("an organization's switch is found in a folder of settings, and is not the user's to remove", () => {
  const { root } = sandbox();
  write(join(root, "policy.d/10-hooks.json"), { allowManagedHooksOnly: true, disableAllHooks: false });
  const paths = ["absent.json", "policy.d"].map((name) => join(root, name));
  expect(diagnosePolicy(paths, ["disableAllHooks", "allowManagedHooksOnly"])).toMatchObject([
    { message: expect.stringMatching(/^allowManagedHooksOnly in .*10-hooks.json/), remedy: ASK_ADMINISTRATOR },
  ]);
});

test("a broken config is reported once, and a misspelt setting is pointed out", async () => {
  const box = await installed();
  write(box.paths.config, '{\n"port": }');
  expect((await doctor(box)).text.match(/not valid JSON \(ValueExpected on line 2\)/g)).toHaveLength(1);
  write(box.paths.config, { alert: { sound: false } });
  expect((await doctor(box)).text).toContain('has an unknown setting, "alert.sound"');
});

test("each problem that Beckon can mend names its action, and --fix carries them out", async () => {
  const box = await damaged();
  const folder = join(box.home, ".claude");
  const { findings } = JSON.parse((await box.beckon("doctor", "--json")).stdout);
  expect(findings.filter(({ level }) => level === "problem").map(({ action }) => action)).toEqual([
    { name: "repair-app" },
    { name: "start" },
    { name: "connect", agent: "claude", folder },
  ]);
  expect((await box.beckon("doctor", "--fix", "--yes")).code).toBe(0);
});

test("the library carries out a finding's action with no terminal, and returns what came of it", async () => {
  const [box, far] = [sandbox(), sandbox()];
  const relay = join(box.root, "relay");
  write(box.paths.remotes, { version: 1, remotes: [{ name: "far", command: [relay] }] });
  await box.serve();
  await box.ask("pause", { seconds: 600 });
  await eventually(async () => expect((await box.snapshot()).problems).toHaveLength(1));
  const { findings } = JSON.parse((await box.beckon("doctor", "--json")).stdout);
  const drafts = findings.filter(({ topic, action }) => action && /companion|sessions/.test(topic));

  write(relay, `#!/bin/sh\nHOME=${shellCommand(far.home)} exec ${shellCommand(BECKON)} relay`, 0o755);
  const results = [];
  for await (const result of applySteps(box.paths, await toSteps(box.paths, drafts))) results.push(result);
  expect(results).toMatchObject([
    { action: { name: "retry-remote" }, remark: expect.stringContaining("far: connected") },
    { action: { name: "resume-alerts" }, does: "End the pause of alerts" },
  ]);
  expect(await box.snapshot()).not.toHaveProperty("pausedUntil");
});

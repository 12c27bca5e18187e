import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { findAgent } from "../../../companion/agents/index";
import { end, read, sandbox, write } from "../../support/sandbox";

// Copilot CLI and Qwen Code, from setup to uninstall, by way of the commands that setup installs.

const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const logged = (type, data) => ({ type, data, timestamp: new Date().toISOString() });
const SETTINGS =
  '{\n  // Mine.\n  "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] }] }\n}\n';

const COPILOT = {
  name: "copilot",
  variable: "COPILOT_HOME",
  version: "GitHub Copilot CLI 1.0.102.",
  commandOf: (folder, event) => JSON.parse(read(join(folder, "hooks/beckon.json"))).hooks[event][0].bash,
  async ask(hook) {
    await hook("userPromptSubmitted", { sessionId: "a", prompt: "Paint it" });
    await hook("notification", { sessionId: "a", notification_type: "permission_prompt", message: "May I?" });
  },
  async finish(hook, folder) {
    const said = [logged("user.message", { content: "Paint it" }), logged("assistant.message", { content: "Red." })];
    const aside = { ...logged("assistant.message", { content: "A subagent's word" }), agentId: "helper" };
    write(join(folder, "session-state/a/events.jsonl"), lines(...said, aside));
    await hook("agentStop", { sessionId: "a" });
  },
};

const QWEN = {
  name: "qwen",
  variable: "QWEN_HOME",
  version: "0.24.4",
  commandOf: (folder, event) =>
    JSON.parse(read(join(folder, "settings.json")).replace("// Mine.", "")).hooks[event].at(-1).hooks[0].command,
  async ask(hook) {
    await hook("UserPromptSubmit", { session_id: "a", prompt: "Paint it" });
    await hook("Notification", { session_id: "a", notification_type: "permission_prompt", message: "May I?" });
  },
  async finish(hook, folder) {
    const transcript_path = join(folder, "chats/a.jsonl");
    const said = (type, ...parts) => ({ type, message: { parts } });
    const reply = said("assistant", { text: "Which colour?", thought: true }, { text: "Red." });
    write(transcript_path, lines(said("user", { text: "Paint it" }), reply));
    await hook("Stop", { session_id: "a", transcript_path, last_assistant_message: "Red." });
    await hook("Notification", { session_id: "a", notification_type: "idle_prompt" });
  },
};

/** A process that runs each hook it is given, so that it is the hook's parent, as an agent is. */
const RUNS_HOOKS = `require("readline").createInterface(process.stdin).on("line", (line) => {
  const [command, input] = JSON.parse(line);
  console.log(require("child_process").spawnSync("bash", ["--norc", "--noprofile", "-c", command], { input }).status);
});`;

async function connected({ name, variable, commandOf }) {
  const box = sandbox();
  const folder = (box.env[variable] = join(box.home, "chosen"));
  write(join(folder, "settings.json"), SETTINGS);
  expect((await box.beckon("setup", "--yes", "--no-service")).code).toBe(0);
  box.bePatient();
  const agent = box.background(process.execPath, ["-e", RUNS_HOOKS], { stdio: "pipe" });
  const statuses = createInterface(agent.stdout)[Symbol.asyncIterator]();
  async function hook(event, payload) {
    agent.stdin.write(lines([commandOf(folder, event), JSON.stringify(payload)]));
    expect((await statuses.next()).value).toBe("0");
  }
  return { box, folder, agent, hook, label: findAgent(name).label };
}

describe.each([COPILOT, QWEN])("$name", (subject) => {
  const { name, version, ask, finish } = subject;

  test("is followed through a wait, a suspension, a reply and a restart, until it is killed", async () => {
    const { box, folder, agent, hook } = await connected(subject);
    const companion = await box.serve();
    const waiting = [{ id: `${name}:a`, title: "Paint it", state: "waiting", requests: [{ summary: "May I?" }] }];
    await ask(hook);
    await box.expectRows(waiting);
    // On a Mac the process table is read only every ten seconds.
    if (!box.isMac) {
      agent.kill("SIGSTOP");
      await box.expectRows([{ state: "idle", reason: "suspended" }]);
      agent.kill("SIGCONT");
      await box.expectRows(waiting);
    }

    await finish(hook, folder);
    await box.expectRows([{ reason: "finished", reply: "Red.", requests: [] }]);
    await end(companion);
    await box.serve();
    expect(await box.ask("show", { session: "a" })).toMatchObject({ prompt: "Paint it", reply: "Red." });
    await end(agent);
    await box.expectRows([]);
  });

  test("is checked by doctor, and uninstall leaves its folder as it was", async () => {
    const { box, folder, label } = await connected(subject);
    box.standIn(name, `echo '${version}'`);
    const settings = join(folder, "settings.json");
    const installed = read(settings);
    write(settings, installed.replace("{", '{ "disableAllHooks": true,'));
    const { stdout } = await box.beckon("doctor");
    expect(stdout).toContain(`✓ ${label}'s hooks in ~/chosen are installed.`);
    expect(stdout).toContain("✗ disableAllHooks in ~/chosen/settings.json turns Beckon's hooks off.");
    expect(stdout).toMatch(new RegExp(`✓ ${label} [\\d.]+ is among the tested versions`));

    write(settings, installed);
    expect((await box.beckon("uninstall", "--yes")).code).toBe(0);
    expect([readdirSync(folder), read(settings)]).toEqual([["settings.json"], SETTINGS]);
  });
});

test("each of Copilot CLI's hooks takes its payload, prints nothing and exits 0 with Beckon deleted", async () => {
  const { box, folder } = await connected(COPILOT);
  rmSync(box.paths.home, { recursive: true });
  const handlers = Object.values(JSON.parse(read(join(folder, "hooks/beckon.json"))).hooks).flat();
  const input = JSON.stringify({ prompt: "x".repeat(1_000_000) });
  const outcomes = await Promise.all(handlers.map(({ bash }) => box.exec("bash", ["-c", bash], { input })));
  expect(outcomes).toEqual(Array(7).fill({ code: 0, stdout: "", stderr: "" }));
});

test("Copilot CLI does not pass for Claude Code when it runs a project's hooks", async () => {
  const box = sandbox();
  await box.serve();
  await box.hook("UserPromptSubmit", { session_id: "borrowed" }, { COPILOT_PROJECT_DIR: box.home });
  await box.hook("UserPromptSubmit", { session_id: "own" });
  await box.expectRows([{ id: "claude:own" }]);
});

import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { shellCommand } from "../../../shared/text";
import { describeWith } from "../../support/needs";
import { eventually, read, sandbox, write } from "../../support/sandbox";
import { tmuxServer } from "../../support/tmux";

// macOS gives a command line with its quotes dropped. Each agent here is a shell of that name, with that command line.

const THREAD = `${Date.now().toString(16).padStart(12, "0").replace(/^.{8}/, "$&-")}-7000-8000-000000000000`;
const FIRST_WORD = {
  codex: ["UserPromptSubmit", { session_id: THREAD, turn_id: "1" }],
  gemini: ["BeforeAgent", { session_id: "a" }],
  opencode: ["turn-started", { conversation: "a", listener: "a", serial: 1, isBusy: true, requests: [] }],
  copilot: ["userPromptSubmitted", { sessionId: "a", prompt: "hello" }],
  qwen: ["UserPromptSubmit", { session_id: "a", prompt: "hello" }],
};

async function start(agent, args, { hasInterface = false, rest = "" }) {
  const box = sandbox();
  await box.serve();
  const cwd = join(box.home, "shop");
  mkdirSync(cwd);
  const [event, payload] = FIRST_WORD[agent];
  const hook = shellCommand("/bin/sh", join(box.root, "hook"), agent, event);
  const [script, done] = [join(box.root, "agent", agent), join(box.root, "done")];
  const send = `echo ${shellCommand(JSON.stringify({ ...payload, cwd }))} | ${hook}`;
  write(script, `${hasInterface ? "stty raw" : ""}\n${send}\n: > ${shellCommand(done)}\nsleep 600; :\n`);
  // Codex is one program. The others are played as scripts that Node runs.
  const program = join(box.bin, agent === "codex" ? agent : "runtime");
  symlinkSync("/bin/bash", program);
  const line = agent === "codex" ? `BASH_ENV=${shellCommand(script)} codex` : `runtime ${shellCommand(script)}`;

  const server = tmuxServer(box);
  const pane = await server.pane(["new-session", "-s", "agents", "-c", cwd], "exec bash --norc -i");
  await server.tmux("send-keys", "-t", pane.id, `${line} ${shellCommand(...args)} ${rest}`, "Enter");
  await eventually(() => read(done));
  return { box, server, pane };
}

describeWith(["tmux"], "words in a prompt", () => {
  test.each([
    ["codex", ["review the diff"]],
    ["codex", ["update the docs, and explain --remote"]],
    ["codex", ["--", "exec the plan"]],
    ["gemini", ["--prompt-interactive=use mkdir -p for it"]],
    ["gemini", ["-m", "flash", "use mkdir -p for it"]],
    ["opencode", ["--prompt=please run the tests"]],
    ["opencode", ["--prompt", "run the tests"]],
    ["copilot", ["--interactive=use mkdir -p for it"]],
    ["qwen", ["-i", "use mkdir -p for it"]],
  ])("do not keep %s %j from being listed and reached", async (agent, args) => {
    const { box, server, pane } = await start(agent, args, { hasInterface: true });
    const [{ id }] = await box.expectRows([{ agent, state: "running" }]);
    await server.pane(["new-session", "-s", "work"]);
    const client = await server.attach("work");
    expect(await box.ask("focus", { session: id })).toMatchObject({ reached: "pane", confirmed: true });
    expect(await client.view()).toBe(`agents ${pane.id}`);
  });

  test.each([
    ["codex", ["review", "the diff"], ""],
    ["codex", ["exec", "say hello"], "&"],
    ["codex", ["exec", "say hello"], "| { stty raw </dev/tty; cat; }"],
    ["gemini", ["-m", "flash", "-p", "say hello"], ""],
    ["gemini", ["-w", "feature", "--resume", "-p", "say hello"], ""],
    ["opencode", ["-m", "flash", "run", "say hello"], ""],
    ["copilot", ["--model", "mini", "-p", "say hello"], ""],
    ["copilot", ["--yolo"], "</dev/null"],
    ["qwen", ["-m", "flash", "say hello"], ""],
  ])("do not make the headless %s %j %s a session", async (agent, args, rest) => {
    const { box } = await start(agent, args, { rest });
    expect(await box.snapshot()).toMatchObject({ sessions: [] });
    expect((await box.ask("status")).agentsHeardAt).toHaveProperty(agent);
  });
});

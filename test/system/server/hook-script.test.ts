import { TERMINAL_VARIABLES } from "../../../companion/terminals/index";
import { join } from "node:path";
import { BASH, end, read, removeInUse, sandbox, write } from "../../support/sandbox";

const SILENT = { code: 0, stdout: "", stderr: "", inputError: undefined };

/** Runs the commands that setup installed, exactly as the agent reads them. */
async function installed(box) {
  write(join(box.home, ".claude/settings.json"), {});
  await box.beckon("setup", "--yes", "--no-service");
  const { hooks } = JSON.parse(read(join(box.home, ".claude/skills/beckon/hooks/hooks.json")));
  const fire = (event, payload, env = {}) =>
    box.exec("/bin/sh", ["-c", hooks[event][0].hooks[0].command], {
      env,
      input: JSON.stringify({ session_id: "a", ...payload }),
    });
  return { fire, events: Object.keys(hooks) };
}

test.each([
  ["stopped", (_, companion) => end(companion, "SIGTERM")],
  ["killed", (_, companion) => end(companion)],
  ["hung", (_, companion) => companion.kill("SIGSTOP")],
  ["deleted", (box) => removeInUse(box.paths.home)],
])("with the companion %s, every hook reads its 1 MB, prints nothing and exits 0", async (_, disable) => {
  const box = sandbox();
  const { fire, events } = await installed(box);
  await disable(box, await box.serve());
  expect(events).toContain("PermissionRequest");
  const outcomes = await Promise.all(events.map((event) => fire(event, { prompt: "x".repeat(2 ** 20) })));
  expect(outcomes).toEqual(events.map(() => SILENT));
});

test("curl runs in the C locale, in which an old one also reads 0.3", async () => {
  const box = sandbox();
  const { fire } = await installed(box);
  await box.serve();
  box.standIn("curl", `echo "$LC_ALL" > ${box.root}/locale`);
  await fire("Stop", {}, { LC_ALL: "de_DE.UTF-8" });
  expect(read(join(box.root, "locale"))).toBe("C\n");
});

test("curl is given 0.3 s, and its failure stays silent", async () => {
  const box = sandbox();
  const { fire } = await installed(box);
  await box.serve();
  const calls = box.standIn("curl", "echo out; echo err >&2; exit 2");
  expect(await fire("Stop", { prompt: "x".repeat(2 ** 20) })).toEqual(SILENT);
  expect(calls()[0].join(" ")).toContain("--max-time 0.3 ");
});

test("proxy variables, a .curlrc and a control character in a variable change nothing", async () => {
  const box = sandbox();
  const { fire } = await installed(box);
  await box.serve();
  box.bePatient();
  const proxy = `socks5h://localhost${box.root}/no-proxy.sock`;
  write(join(box.home, ".curlrc"), `proxy = "${proxy}"\nrequest = "DELETE"\n`);
  const env = { http_proxy: proxy, ALL_PROXY: proxy, TERM_PROGRAM: "a\r\nInjected: 1", CLAUDE_PROJECT_DIR: box.home };
  expect(await fire("PermissionRequest", BASH, env)).toEqual(SILENT);
  await box.expectRows([
    { state: "waiting", resumeCommand: expect.stringContaining("o'\\''neil é' && claude --resume a") },
  ]);
});

test("only the allow-list of variables is sent", async () => {
  const box = sandbox();
  await box.serve();
  const calls = box.standIn("curl");
  await box.hook("Stop", {}, { TMUX_PANE: "%1", CLAUDE_CODE_MESSAGING_TOKEN: "secret" });
  expect(calls()[0]).toContain("Beckon-Env: TMUX_PANE=%1");
  expect(calls()[0].join()).not.toContain("secret");

  await box.hook("Stop", {}, Object.fromEntries(TERMINAL_VARIABLES.map((name) => [name, box.env[name] ?? "x"])));
  const sent = calls()[1].flatMap((arg) => /^Beckon-Env: (\w+)=/.exec(arg)?.[1] ?? []);
  expect(sent).toEqual(["PPID", ...TERMINAL_VARIABLES]);
});

test("a 20 MB tool output closes its request like any other", async () => {
  const box = sandbox();
  await box.serve();
  box.bePatient();
  const agent = box.agent("a");
  await agent.hook("PermissionRequest", BASH);
  await box.expectRows([{ state: "waiting" }]);
  expect(await agent.hook("PostToolUse", { ...BASH, tool_response: "x".repeat(20 * 2 ** 20) })).toEqual(SILENT);
  await box.expectRows([{ state: "running", requests: [] }]);
});

test("ten hooks that are too large for their 0.3 s leave the count to the pid files", async () => {
  const box = sandbox();
  const { fire } = await installed(box);
  await box.serve();
  const agents = Array.from({ length: 10 }, (_, i) => box.agent(`${i}`));
  for (const agent of agents) {
    await agent.hook("PermissionRequest", BASH);
    agent.status("waiting");
  }
  await box.expectRows(agents.map(() => ({ state: "waiting" })));
  for (const agent of agents) agent.status("busy");
  const done = { ...BASH, tool_response: "x".repeat(20 * 2 ** 20) };
  const fired = agents.map(({ pid }, i) =>
    fire("PostToolUse", { ...done, session_id: `${i}` }, { CLAUDE_PID: `${pid}` }),
  );
  expect(await Promise.all(fired)).toEqual(agents.map(() => SILENT));
  await box.expectRows(agents.map(() => ({ state: "running", requests: [] })));
});

test("Cursor gets neutral JSON, companion or not, and Claude Code in its terminal is heard as ever", async () => {
  const box = sandbox();
  const cursor = { CURSOR_VERSION: "3.0.0" };
  expect(await box.hook("Guard", { session_id: "a" }, cursor)).toMatchObject({ code: 0, stdout: "{}\n" });
  await box.serve();
  expect((await box.agent("b", { env: cursor }).hook("SessionStart")).stdout).toBe("");
  await box.expectRows([{ id: "claude:b" }]);
});

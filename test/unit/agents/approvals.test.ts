import { codex } from "../../../companion/agents/codex";
import { runsCommand } from "../../../companion/agents/kit/shell";
import { FIRST, openDesk, SECOND } from "../../support/desk";
import { actor as claude } from "./claude/actor";
import { withoutDaemon } from "./codex/actor";

describe("a plain shell's process, as `ps` shows it,", () => {
  const runs = (line, command) => runsCommand("plain", line.split(" "), command);

  test.each([
    ["/bin/zsh -lc make | tee log", "make | tee log"],
    ["/bin/zsh -lc cat <<E\\012héllo\\012E", "cat <<E\nhéllo\nE"],
    ["sleep 2.5", 'sleep "2.5"'],
    ["node -e a();b()", "touch x && node -e 'a();b()'"],
    ["/bin/sh ./run.sh fast", "CI=1 ./run.sh fast"],
    ["/usr/bin/python3 /venv/bin/pytest -q tests/a.py tests/b.py", "pytest -q tests/*.py"],
    ["/Library/Python.app/Contents/MacOS/Python -m pytest", "python3 -m pytest"],
    ["cargo build", "cargo build > log 2>&1"],
  ])("%s runs %j", (line, command) => expect(runs(line, command)).toBe(true));

  test.each([
    ["/bin/zsh -lc npm test -- a", "npm test"],
    ["npm test", "npm test -- a"],
    ["git status", "echo git status"],
    ["sleep 5", "head -n 5"],
    ["cat /tmp/a", "rm /tmp/a"],
    ["node /srv/mcp.js", "node $SCRIPT"],
    ["sh -c :", "..."],
  ])("%s does not run %j", (line, command) => expect(runs(line, command)).toBe(false));
});

test("a wrapped command is told from the words of its wrapper, and from a longer command", () => {
  const runs = (command) =>
    runsCommand({ before: "eval", after: "pwd -P" }, claude.shellOf("ls -l").split(" "), command);
  expect(["ls -l", "ls", "pwd", "true"].map(runs)).toEqual([true, false, false, false]);
});

describe("Codex without its daemon", () => {
  async function desk(...steps) {
    const opened = await openDesk(codex, withoutDaemon);
    const terminal = await opened.launch(FIRST);
    await terminal.does("prompt", ...steps);
    return { ...opened, terminal, own: terminal.own };
  }
  const hook = (own, event, payload) => own.hook(event, { session_id: own.conversation, ...payload });

  test("does not take a parallel call that was allowed for its twin that still asks", async () => {
    const { terminal, own, states } = await desk();
    await hook(own, "PreToolUse", {
      tool_name: "Bash",
      tool_input: { command: `true; ${own.command}` },
      tool_use_id: "a",
    });
    await terminal.does("askToRun", "run");
    expect(states()).toEqual(["waiting"]);
    await terminal.does("run");
    expect(states()).toEqual(["running"]);
  });

  test("closes one of two requests for one command with each process", async () => {
    const { terminal, rows } = await desk("askToRun", "askToRun", "run");
    expect(rows()[0].requests).toHaveLength(1);
    await terminal.does("run");
    expect(rows()[0].state).toBe("running");
  });

  test("does not take a hook of the user's that runs the same command", async () => {
    const { own, states, pass } = await desk("askToRun");
    await hook(own, "PostToolUse", { tool_name: "other", tool_use_id: "a" });
    withoutDaemon.run(own);
    await pass();
    expect(states()).toEqual(["waiting"]);
  });

  test("as an editor's server, does not take the command of another of its conversations", async () => {
    const { terminal, own, states } = await desk("askToRun");
    own.conversation = SECOND;
    await terminal.does("prompt");
    await hook(own, "PreToolUse", { tool_name: "Bash", tool_input: { command: own.command }, tool_use_id: "a" });
    await own.pass();
    await terminal.does("run");
    expect(states()).toContain("waiting");
  });

  test.each([0, 4000])(
    "doubts its wait if a process that it cannot tell appears after %i ms, and stays",
    async (ms) => {
      const { own, rows, pass } = await desk();
      // By `ps`, one that appears at once cannot be told from the helper of the next test.
      own.hasExactStarts = ms === 0;
      await withoutDaemon.askToRun(own);
      await pass(ms);
      own.spawn("npm exec jest");
      await pass();
      expect(rows()).toMatchObject([{ state: "waiting", unconfirmed: true }]);
    },
  );

  test("does not doubt its wait because of the helper that it starts just before its first call", async () => {
    const { terminal, own, rows, pass } = await desk();
    own.spawn("/bin/codex-code-mode-host --listen grpc+stdio://");
    await pass(20);
    await terminal.does("askToRun");
    await pass(10_000);
    expect(rows().map(({ state, unconfirmed }) => [state, !!unconfirmed])).toEqual([["waiting", false]]);
  });

  test("alerts once for a task whose subagent is never heard to stop", async () => {
    const { alerts, pass } = await desk("delegate");
    await pass(30 * 60_000);
    expect(alerts()).toEqual(["finished"]);
  });
});

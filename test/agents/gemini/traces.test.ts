import { createAdapter } from "../../../companion/agents/gemini/adapter";
import { pipeline } from "../../support/pipeline";
import { callers, mostUrgent, outcomeOf, play, readTrace } from "../../support/traces";

function replay(lines) {
  const run = pipeline(createAdapter);
  const callerOf = callers();
  let title;
  return play(run, lines, (line, at) => {
    const { kind, payload } = line;
    if (kind === "title") title = line.title;
    if (kind === "hook")
      run.feed(at, () => run.adapter.hook({ event: payload.hook_event_name, payload, env: {}, at }, callerOf(line)));
    run.feed(at, () => run.ledger.all().flatMap((session) => run.adapter.title(session, title, at)));
  });
}

const judge = (lines) => outcomeOf(lines, replay(lines), mostUrgent);
const SHELL = "permission: Shell: sleep 2; touch marker";
const DONE = "finished: Done.";

describe.each([
  {
    name: "permission",
    rows: "ready working permission[1] working finished working permission[1] interrupted none",
    alerts: [SHELL, DONE, SHELL],
    // The hook comes before its dialog, and neither Enter nor Esc on the dialog fires a hook.
    wrongWithoutTitle: ["waiting while running", "waiting while running", "waiting while idle"],
  },
  {
    name: "question-interrupt-error-clear",
    rows: "ready working question[1] working finished working interrupted working failed ready",
    alerts: ["question: Which colour?", DONE, "failed: "],
    // Nor does Esc while the model works.
    wrongWithoutTitle: ["running while idle"],
  },
])("$name", ({ name, rows, alerts, wrongWithoutTitle }) => {
  const lines = readTrace("gemini", name);

  test("follows the screen, with the right rows and alerts, also when every line arrives twice", () => {
    expect(judge(lines)).toEqual({ wrong: [], rows, alerts });
    expect(judge(lines.flatMap((line) => [line, line]))).toEqual({ wrong: [], rows, alerts });
  });

  test("outside tmux has the same alerts, but misses what fires no hook", () => {
    expect(judge(lines.filter(({ kind }) => kind !== "title"))).toMatchObject({ wrong: wrongWithoutTitle, alerts });
  });
});

test("a headless run has no row", () => {
  const lines = readTrace("gemini", "permission");
  const headless = lines.map((line) =>
    line.caller ? { ...line, caller: { ...line.caller, args: "gemini -p x" } } : line,
  );
  expect(replay(headless).frames).toEqual([]);
});

test("a conversation that is resumed in the TUI takes the place of the last", () => {
  const caller = { pid: 1, tty: true, args: "gemini" };
  const lines = ["a", "b", "a"].map((session_id, t) => ({
    t,
    kind: "hook",
    caller,
    payload: { hook_event_name: "BeforeAgent", session_id },
  }));
  expect(replay(lines).ledger.rows()).toMatchObject([{ id: "gemini:a" }]);
});

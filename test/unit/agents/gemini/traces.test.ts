import { gemini } from "../../../../companion/agents/gemini";
import { sleepOn } from "../../../../companion/system/clock";
import { startReplay } from "../../../support/replay";
import { callerPids, EPOCH, mostUrgent, outcomeOf, play, readTrace } from "../../../support/traces";

/** `listPanes` stands in for tmux, and is given the recorded panes. */
async function replay(lines, listPanes = async (panes) => panes) {
  const run = await startReplay(gemini, { startAt: EPOCH });
  const { world } = run;
  const pidOf = callerPids(world);
  const { pid } = lines.find(({ caller }) => caller).caller;
  const pane = {};
  if (lines.some(({ kind }) => kind === "title")) world.panes.set(pid, pane);
  world.listPanes = () => listPanes(world.panes, run);
  return play(run, lines, (line, t) => {
    if (line.kind === "title") return run.at(t, () => (pane.title = line.title));
    if (line.kind === "settings") return world.files.write("/home/user/.gemini/settings.json", line.text);
    if (line.kind === "screen") return run.at(t, () => (pane.text = line.text));
    if (line.kind !== "hook") return;
    return run.hook(t, line.payload.hook_event_name, line.payload, { TMUX: "/tmp/tmux,1,0" }, pidOf(line));
  });
}

const judge = async (lines) => outcomeOf(lines, await replay(lines), mostUrgent);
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

  test("follows the screen, with the right rows and alerts, also when every line arrives twice", async () => {
    expect(await judge(lines)).toEqual({ wrong: [], rows, alerts });
    expect(await judge(lines.flatMap((line) => [line, line]))).toEqual({ wrong: [], rows, alerts });
  });

  test("outside tmux has the same alerts, but misses what fires no hook", async () => {
    expect(await judge(lines.filter(({ kind }) => kind !== "title"))).toMatchObject({
      wrong: wrongWithoutTitle,
      alerts,
    });
  });
});

describe("dialogs that only the pane's text tells of", () => {
  const lines = readTrace("gemini", "screen-dialogs");
  const withText = (change) => lines.map((line) => (line.text ? { ...line, text: change(line.text) } : line));
  const EXPECTED = {
    wrong: [],
    rows: [
      "ready working question[1] working failed",
      "working question[1] finished",
      "working question[1] working failed",
      "working question[1]",
    ].join(" "),
    alerts: [
      "question: Usage limit reached. How should Gemini CLI go on?",
      "question: A potential loop was detected. Keep loop detection enabled?",
      "question: The model is unavailable. How should Gemini CLI go on?",
      "question: Verify your account to go on.",
    ],
  };

  test("are questions, and the turns that end with them raise no alert of their own", async () => {
    expect(await judge(lines)).toEqual(EXPECTED);
    expect(await judge(lines.flatMap((line) => [line, line]))).toEqual(EXPECTED);
  });

  test("are found where the title is turned off", async () => {
    const { alerts } = await judge(lines.map((line) => (line.title ? { ...line, title: "host" } : line)));
    expect(alerts).toEqual(expect.arrayContaining(EXPECTED.alerts));
  });

  test("are not found in a reply that quotes them", async () => {
    const { rows } = await judge(withText((text) => `${text}\n >   Type your message`));
    expect(rows).not.toContain("question");
  });

  test("stay open while the pane cannot be read", async () => {
    const [shown, answered] = lines.filter(({ text }) => text);
    const { ledger } = await replay([...lines.filter(({ t }) => t <= shown.t), { ...answered, text: undefined }]);
    expect(ledger.rows()).toMatchObject([{ state: "waiting", reason: "question" }]);
  });

  test("cost an ordinary turn one reading, at its end", async () => {
    const ordinary = readTrace("gemini", "hidden-title");
    const [{ t: endedAt }] = ordinary.filter(({ payload }) => payload?.hook_event_name === "AfterAgent");
    const { world } = await replay([{ t: 0, kind: "screen", text: "1. A list\n2. In a reply" }, ...ordinary]);
    expect(world.readings.map((t) => t > EPOCH + endedAt)).toEqual([true]);
  });

  test("never end a wait that a hook reported", async () => {
    const permission = readTrace("gemini", "permission");
    const blank = { t: 0, kind: "screen", text: "" };
    expect(await judge([blank, ...permission])).toEqual(await judge(permission));
  });
});

describe("after Hide Window Title, which leaves Ready in the title", () => {
  const lines = readTrace("gemini", "hidden-title");

  test("the hooks decide, if it is in the user's settings", async () => {
    const settings = { t: 0, kind: "settings", text: '\uFEFF{ "ui": { /* Tidy. */ "hideWindowTitle": true } }' };
    // The recorded screens were classified with the title's help, so they miss the start of the second turn.
    expect(await judge([settings, ...lines])).toMatchObject({
      rows: "ready working finished working finished",
      alerts: [DONE, DONE],
    });
  });

  test("the hooks decide from the turn's second hook, if it is set elsewhere", async () => {
    const again = lines.filter(({ t }) => t >= lines.find(({ typed }) => typed === "do:slow").t);
    const { rows } = await judge([...lines, ...again.map((line) => ({ ...line, t: line.t + 60_000 }))]);
    expect(rows).toBe("ready working finished working interrupted finished working finished");
  });
});

test("a headless run has no row", async () => {
  const lines = readTrace("gemini", "permission");
  const headless = lines.map((line) =>
    line.caller ? { ...line, caller: { ...line.caller, args: "gemini -p x" } } : line,
  );
  expect((await replay(headless)).frames).toEqual([]);
});

test("a conversation that is resumed in the TUI takes the place of the last", async () => {
  const caller = { pid: 10, tty: true, args: "gemini" };
  const lines = ["a", "b", "a"].map((session_id, t) => ({
    t,
    kind: "hook",
    caller,
    payload: { hook_event_name: "BeforeAgent", session_id },
  }));
  expect((await replay(lines)).ledger.rows()).toMatchObject([{ id: "gemini:a" }]);
});

describe("a witness that fails just as a dialog opens", () => {
  const hook = (t, hook_event_name, more) => ({
    ...{ t, kind: "hook", caller: { pid: 10, tty: true, args: "gemini" } },
    payload: { hook_event_name, session_id: "a", ...more },
  });
  const lines = [
    { t: 0, kind: "title", title: "✦  Working" },
    hook(0, "BeforeAgent"),
    hook(5000, "Notification", { notification_type: "ToolPermission", details: { type: "exec", command: "ls" } }),
    { t: 5050, kind: "title", title: "✋  Action Required" },
    { t: 12_000, kind: "end" },
  ];
  const WAITS = [{ state: "waiting", requests: [{ summary: "Shell: ls" }] }];
  const failing = (fail) => (panes, run) =>
    run.clock.elapsed() > 4900 && run.clock.elapsed() < 20_000 ? fail(run) : panes;
  const throwing = failing(() => Promise.reject(new TypeError("SECRET title")));

  test("by running out of time does not drop the request", async () => {
    const { ledger, alerts } = await replay(
      lines,
      failing(({ clock }) => sleepOn(clock, 3000).then(() => new Map())),
    );
    expect(ledger.rows()).toMatchObject(WAITS);
    expect(alerts).toHaveLength(1);
  });

  test("by throwing is a problem and a lost witness, until it works again", async () => {
    const { ledger, problems, runTo } = await replay(lines, throwing);
    expect(ledger.rows()).toMatchObject(WAITS);
    expect(ledger.all()[0].witness).toBeUndefined();
    expect(problems.list()).toMatchObject([{ code: "witness-failed", message: expect.stringContaining("TypeError") }]);
    expect(problems.list()[0].message).not.toContain("SECRET");
    await runTo(EPOCH + 24_000);
    expect([problems.list(), ledger.all()[0].witness.state]).toEqual([[], "waiting"]);
  });
});

import { roleBy } from "../../../../companion/agents/kit/headless";
import { qwen } from "../../../../companion/agents/qwen";
import { headlessRule } from "../../../../companion/agents/qwen/command-line";
import { STALE_MS } from "../../../../companion/sessions/judge";
import { startReplay } from "../../../support/replay";
import {
  callerPids,
  mostUrgent,
  outcomeOf,
  play,
  readTrace,
  traceNames,
  withoutRepeats,
} from "../../../support/traces";
import { fakeWorld } from "../../../support/world";

async function replay(lines) {
  const [{ epoch }] = lines;
  const run = await startReplay(qwen, { startAt: epoch });
  const pidOf = callerPids(run.world);
  const { pid } = lines.find(({ caller }) => caller).caller;
  function onLine(line, t) {
    if (line.kind === "title") return run.at(t, () => run.world.panes.set(pid, { title: line.title }));
    return line.kind === "hook" && run.hook(t, line.payload.hook_event_name, line.payload, {}, pidOf(line));
  }
  return play(run, lines, onLine, epoch);
}

const judge = async (lines) => outcomeOf(lines, await replay(lines), mostUrgent);

const eventOf = ({ payload }) => payload?.notification_type ?? payload?.hook_event_name;

const DONE = "finished: Done.";
const SHELL = "permission: Shell: touch marker; sleep 1";
const HELPER = "permission: agent: Help";

const EXPECTED = {
  permission: {
    rows: "ready working permission[1] working finished working permission[1] interrupted working finished none",
    alerts: [SHELL, DONE, SHELL, DONE],
  },
  "question-interrupt-error": {
    rows: "ready working question[1] working finished working failed working interrupted",
    alerts: ["question: Which colour?", DONE, "failed: [API Error: 400 Mock bad request]"],
  },
  "plan-no-clear": {
    rows: "ready working plan[1] working finished working permission[1] interrupted ready working finished",
    alerts: ["plan: Paint it", DONE, SHELL, DONE],
  },
  subagents: {
    // The screen speaks for the main agent alone, which rests while a subagent works in the background.
    wrong: ["running while idle"],
    rows: "ready working permission[1] working permission[1] working finished working permission[1] working finished",
    alerts: [HELPER, SHELL, DONE, HELPER, DONE],
  },
};

describe.each(traceNames("qwen"))("%s", (name) => {
  const [lines, expected] = [readTrace("qwen", name), { wrong: [], ...EXPECTED[name] }];

  test("follows the screen, with the right rows and alerts, also when every line arrives twice", async () => {
    expect(await judge(lines)).toEqual(expected);
    expect(await judge(lines.flatMap((line) => [line, line]))).toEqual(expected);
  });

  test("is the same outside tmux", async () => {
    expect(await judge(lines.filter(({ kind }) => kind !== "title"))).toEqual(expected);
  });
});

describe("once the hooks are quiet", () => {
  const lines = readTrace("qwen", "permission");
  const [asked, approved] = [
    lines.find(({ title }) => title?.startsWith("✳")),
    lines.find((line) => eventOf(line) === "PreToolUse"),
  ];
  const waiting = lines.filter(({ t }) => t < approved.t - 500);

  const outsideTmux = waiting.filter(({ kind }) => kind !== "title");

  test.each([
    ["in tmux", waiting],
    ["outside tmux", outsideTmux],
  ])("a long wait %s still counts, until its hook ends it", async (_, given) => {
    const lunch = (line) => ({ ...line, t: line.t + STALE_MS });
    const { frames } = await replay([...given, lunch(approved)]);
    expect(withoutRepeats(frames.map(({ rows }) => rows[0].state))).toEqual(["idle", "running", "waiting", "running"]);
  });

  test("the title makes up for an approval whose hook was lost", async () => {
    const working = { t: asked.t + 5000, kind: "title", title: "◐\uFE0E Qwen - project" };
    const { ledger } = await replay([...waiting, working, { t: working.t + 3000, kind: "end" }]);
    expect(ledger.rows()).toMatchObject([{ state: "running", requests: [] }]);
  });
});

test("a notification that comes after its dialog was answered opens no request", async () => {
  const lines = readTrace("qwen", "permission");
  const [notice, approved] = ["permission_prompt", "PreToolUse"].map((event) =>
    lines.find((line) => eventOf(line) === event),
  );
  const before = lines.filter((line) => line !== notice && line.t <= approved.t);
  const { ledger } = await replay([...before, { ...notice, t: approved.t + 10 }]);
  expect(ledger.rows()).toMatchObject([{ state: "running", requests: [] }]);
});

test.each([
  ["node --expose-gc /lib/qwen-code/cli.js --yolo say hello", true],
  ["node /bin/qwen --add-dir a b", false],
  ["node /bin/qwen --resume abc", false],
  ["node /lib/qwen-code/renamed.js", false],
])("`%s` is headless: %s", async (line, isHeadless) => {
  const role = await roleBy(headlessRule, { pid: 10, args: line.split(" ") }, fakeWorld());
  expect(role).toBe(isHeadless ? "headless" : "terminal");
});

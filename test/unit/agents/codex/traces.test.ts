import { STALE_MS } from "../../../../companion/sessions/judge";
import { mostUrgent, outcomeOf, readTrace, traceNames, withoutRepeats } from "../../../support/traces";
import { replay } from "./replay";

const BASH = "permission: Bash: sleep 3; touch marker";
const COLOUR = "question: Which colour?";
const DONE = "finished: Done.";
const ALLOWED = "working permission[1] working finished";
const REFUSED = "working permission[1] working interrupted";
const MCP_TOOL = "permission: mcp__lab__ask";
const FORM = "question: lab: What is your name?";
const ONE_TURN = "working finished";

// For each recording: the reason of each row as it changes, with [open requests], and then every alert.
const EXPECTED = {
  "api-error": [
    "working failed working failed working failed",
    "failed: Mock bad request",
    expect.stringMatching(/^failed: .*high demand/),
    expect.stringMatching(/^failed: .*usage limit/),
  ],
  "apply-patch": [ALLOWED, "permission: apply_patch: notes/new.txt, a.txt, b.txt, old.txt", DONE],
  // The instant of work after the refusal falls between two polls of the title.
  "approval-esc": ["working permission[1] interrupted", BASH],
  "approval-no": [REFUSED, BASH],
  "approval-parallel": ["working permission[2] working finished", "permission: Bash: touch one (+1 more)", DONE],
  "approval-yes": [ALLOWED, BASH, DONE],
  "approval-yes-no-daemon": [ALLOWED, BASH, DONE],
  "async-question": ["working question[1] working finished", COLOUR, DONE],
  "async-question-answered": ["working question[1] working finished", COLOUR, DONE],
  "auto-review": [ONE_TURN, DONE],
  "background-command": [ONE_TURN, DONE],
  "close-pane-while-waiting": ["working permission[1]", BASH],
  exec: [""],
  "hooks-added-later": [`${ONE_TURN} ${ONE_TURN} ${ONE_TURN}`, DONE, DONE, DONE],
  interrupt: ["working interrupted working interrupted"],
  kill9: ["working none"],
  "kill9-no-daemon": ["working none"],
  "mcp-form": ["working permission[1] working question[1] working finished", MCP_TOOL, FORM, DONE],
  // The work between the permission and the form falls between two polls of the title.
  "mcp-form-no-daemon": ["working permission[1] question[1] working finished", MCP_TOOL, FORM, DONE],
  "multi-message": [ONE_TURN, "finished: All done."],
  // Titles are polled slowly while all is idle, so a row that was left can stay until the next prompt.
  "new-clear": [
    `${ONE_TURN} finished+working ${ONE_TURN} none ${ONE_TURN} working ready ${ONE_TURN}`,
    DONE,
    DONE,
    DONE,
    DONE,
  ],
  "no-animations": [`${ALLOWED} working permission[1] interrupted`, BASH, DONE, BASH],
  "permission-hook-allow": [ONE_TURN, DONE],
  "permission-hook-deny": [ONE_TURN, DONE],
  plain: [`${ONE_TURN} ${ONE_TURN}`, DONE, DONE],
  "plan-question": ["working question[1] working plan[1] working finished", COLOUR, "plan: Plan Paint it", DONE],
  "queued-prompt": [ONE_TURN, DONE],
  quit: [`${ONE_TURN} none`, DONE],
  "quit-no-daemon": [`${ONE_TURN} none`, DONE],
  "quit-while-running": ["working none"],
  "reattach-while-waiting": [ALLOWED, BASH, DONE],
  resume: [`${ONE_TURN} none ${ONE_TURN}`, DONE, DONE],
  "resume-no-daemon": [`${ONE_TURN} finished+working ${ONE_TURN} none ${ONE_TURN} none`, DONE, DONE, DONE],
  "side-conversation": [`${ONE_TURN} finished+working ${ONE_TURN}`, DONE, DONE],
  subagent: [ONE_TURN, DONE],
  "subagent-approval": ["working ready permission[1] ready finished", "permission: Bash: touch marker", DONE],
  "title-no-activity": [`${ALLOWED} working permission[1] interrupted`, BASH, DONE, BASH],
  "title-reordered": [`${ALLOWED} ${REFUSED}`, BASH, DONE, BASH],
  "two-panes": [
    `${ONE_TURN} finished+working permission[1]+finished finished+working finished+interrupted interrupted ${ONE_TURN}`,
    DONE,
    BASH,
    DONE,
  ],
  "two-panes-no-daemon": [`${ONE_TURN} finished+working finished+finished`, DONE, DONE],
  "two-panes-title-id": [`${ONE_TURN} finished+working permission[1]+finished`, DONE, BASH],
  untrusted: [ONE_TURN, DONE],
};

// Where the rows differ from the screen on purpose.
const ON_PURPOSE = {
  // Waiting means blocked on a person: after a turn that ends on its question, and not while the agent works on.
  "async-question": ["waiting while idle"],
  "async-question-answered": ["running while waiting"],
  // The daemon carries on with no terminal.
  "close-pane-while-waiting": ["waiting while idle"],
  kill9: ["running while idle"],
  "quit-while-running": ["running while idle"],
  // The daemon reports 15 ms of work between the permission and the form, which the recorded screens miss.
  "mcp-form": ["running while waiting"],
  // A title that is set not to show the activity is no witness, and an approval fires no hook until the tool ends.
  "title-no-activity": ["waiting while running"],
};

const SILENT_YES = { cause: "an approval fires no hook until the tool ends", wrong: ["waiting while running"] };
const SETTLED = { cause: "no hook says that nobody was asked", wrong: ["waiting while running"], alerts: [BASH, DONE] };
const UNSEEN_FORM = { ...SILENT_YES, cause: "a form fires no hook", rows: ALLOWED, alerts: [MCP_TOOL, DONE] };
const NO_SPIN = { cause: "only the title shows the instant of work after a refusal" };
const UNKNOWN_THREAD = { cause: "with no hooks, a thread is unknown until its first notify" };
const STAYS = { cause: "a conversation that was left stays until the next is prompted" };

// What the hooks and the rollout get differently with neither the daemon nor the title, and why.
const WITHOUT_WITNESSES = {
  "apply-patch": SILENT_YES,
  "approval-no": { ...NO_SPIN, rows: "working permission[1] interrupted" },
  "approval-parallel": {
    cause: "each hook is shown as it comes",
    rows: "working permission[2] permission[1] working finished",
  },
  "approval-yes": SILENT_YES,
  "approval-yes-no-daemon": SILENT_YES,
  "auto-review": { ...SETTLED, cause: "the recording lacks the line that names the reviewer", rows: ALLOWED },
  "hooks-added-later": { ...UNKNOWN_THREAD, rows: `finished ${ONE_TURN} ${ONE_TURN}` },
  "mcp-form": UNSEEN_FORM,
  "mcp-form-no-daemon": UNSEEN_FORM,
  "new-clear": {
    ...STAYS,
    rows: `${ONE_TURN} ${ONE_TURN} ${ONE_TURN} working ready ${ONE_TURN}`,
  },
  "no-animations": SILENT_YES,
  "permission-hook-allow": { ...SETTLED, rows: ALLOWED },
  "permission-hook-deny": { ...SETTLED, rows: "working permission[1] finished" },
  "reattach-while-waiting": SILENT_YES,
  "resume-no-daemon": { ...STAYS, rows: `${ONE_TURN} ${ONE_TURN} none ${ONE_TURN} none` },
  "title-reordered": { ...SILENT_YES, rows: `${ALLOWED} working permission[1] interrupted` },
  "two-panes": {
    ...NO_SPIN,
    rows: `${ONE_TURN} finished+working permission[1]+finished finished+interrupted ${ONE_TURN}`,
  },
  untrusted: { ...UNKNOWN_THREAD, rows: "finished" },
};

const judge = async (lines) => outcomeOf(lines, await replay(lines), mostUrgent);

test("every recording has an expectation", async () => {
  expect(traceNames("codex")).toEqual(Object.keys(EXPECTED).sort());
});

describe.each(Object.entries(EXPECTED))("%s", (name, [rows, ...alerts]) => {
  const lines = readTrace("codex", name);
  const expected = { wrong: ON_PURPOSE[name] ?? [], rows, alerts };
  const { cause = "no difference", ...differences } = WITHOUT_WITNESSES[name] ?? {};

  test("follows the screen, with the right rows and alerts", async () => {
    expect(await judge(lines)).toEqual(expected);
  });

  test(`without the daemon and the title: ${cause}`, async () => {
    expect(await judge(lines.filter(({ kind }) => kind !== "title" && kind !== "rpc"))).toEqual({
      ...expected,
      ...differences,
    });
  });

  test("comes out the same when every line arrives twice", async () => {
    expect(await judge(lines.flatMap((line) => [line, line]))).toEqual(expected);
  });
});

test("with no hooks, the daemon and the rollout give the same states, and a plan's text", async () => {
  const lines = readTrace("codex", "plan-question").filter(({ kind }) => !/hook|notify|title/.test(kind));
  expect(await judge(lines)).toEqual({
    wrong: [],
    rows: "working question working plan[1] working finished",
    alerts: ["question: ", "plan: Plan Paint it", DONE],
  });
});

test.each(["subagent", "plain"])("in %s, notify alone makes one row, and one alert for each turn", async (name) => {
  const { rows, alerts } = await judge(
    readTrace("codex", name).filter(({ kind }) => /start|launch|notify|end/.test(kind)),
  );
  expect(rows).toBe("finished");
  expect(alerts).toEqual(EXPECTED[name].slice(1));
});

test.each(["two-panes", "two-panes-title-id", "two-panes-no-daemon"])(
  "in %s each session gets its own pane",
  async (name) => {
    const lines = readTrace("codex", name).filter(({ state, title }) => state !== "exited" && title !== "");
    for (const kept of [lines, lines.filter(({ kind }) => kind !== "title")]) {
      const seats = (await replay(kept)).ledger.all().map(({ facts }) => facts.terminal.process?.pid);
      expect(seats).toEqual(lines.filter(({ kind }) => kind === "launch").map(({ pid }) => pid));
    }
  },
);

test("a wait says when it has lost its terminal, and when it has one again", async () => {
  const { frames } = await replay(readTrace("codex", "reattach-while-waiting"));
  const waits = frames.map(({ rows: [row] }) => row).filter(({ state }) => state === "waiting");
  expect(withoutRepeats(waits.map(({ note }) => note ?? ""))).toEqual(["", "no terminal", ""]);
});

test("a title that cannot show a wait confirms none", async () => {
  // No process would show the approval of an MCP server's tool.
  const lines = JSON.parse(JSON.stringify(readTrace("codex", "title-no-activity")).replaceAll('"Bash"', '"mcp__a__b"'));
  const untilYes = lines.filter(({ t }) => t <= lines.find(({ typed }) => typed === "y").t);
  const { ledger, clock, runTo } = await replay(untilYes);
  await runTo(clock.now() + STALE_MS);
  expect(ledger.rows()).toMatchObject([{ state: "stale" }]);
});

test("a pane's text is read only while it shows a form that the daemon cannot tell of", async () => {
  const readingsIn = async (name) => (await replay(readTrace("codex", name))).world.readings;
  expect(await readingsIn("mcp-form")).toEqual([]);
  expect(await readingsIn("approval-yes-no-daemon")).toEqual([]);
  const lines = readTrace("codex", "mcp-form-no-daemon");
  const textAt = (at) => lines.findLast(({ kind, t }) => kind === "screen" && lines[0].epoch + t <= at).text;
  const readings = (await readingsIn("mcp-form-no-daemon")).map(textAt);
  expect(new Set(readings.map((text) => text.includes("Server: lab")))).toEqual(new Set([true]));
});

test("the words of a form are no form while something else is drawn below them", async () => {
  const quoted = (line) => (line.text ? { ...line, text: `${line.text}\n› Ask Codex to do anything` } : line);
  expect((await judge(readTrace("codex", "mcp-form-no-daemon").map(quoted))).alerts).toEqual([MCP_TOOL, DONE]);
});

test("a spinner in a thread's name is not work", async () => {
  const renamed = JSON.stringify(readTrace("codex", "no-animations")).replaceAll("do:cmd", "⠋ npm ci");
  const lines = JSON.parse(renamed).filter(({ kind }) => kind !== "notify");
  for (const line of lines) line.title &&= line.title.replace("Mock title", "⠋ npm ci");
  const [rows, ...alerts] = EXPECTED["no-animations"];
  expect(await judge(lines)).toEqual({ wrong: [], rows, alerts });
});

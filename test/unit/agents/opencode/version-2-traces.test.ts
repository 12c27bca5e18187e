import { callerOf } from "../../../../companion/agents/kit/caller";
import { opencode } from "../../../../companion/agents/opencode";
import { awaitAnswer, runHook } from "../../../../companion/agents/opencode/assets/beckon/link.js";
import { createReporter } from "../../../../companion/agents/opencode/assets/beckon/reporter.js";
import { createTranslator } from "../../../../companion/agents/opencode/assets/beckon/translator.js";
import { parseStart } from "../../../../companion/server/json-text";
import { startReplay } from "../../../support/replay";
import { mostUrgent, outcomeOf, play, readTrace } from "../../../support/traces";

// The recordings hold the server's own events, so they pass through the plugin too.
jest.mock("../../../../companion/agents/kit/caller");
jest.mock("../../../../companion/agents/opencode/assets/beckon/link.js");

async function replay(lines, bytesHeard = Infinity) {
  const run = await startReplay(opencode);
  const hear = (event, payload, partial = false) =>
    run.agents.hear("opencode", { event, payload, partial, env: {}, at: run.clock.now() });
  callerOf.mockResolvedValue({ pid: process.pid, start: "0", args: ["opencode", "serve", "--service"] });
  runHook.mockImplementation((event, body) =>
    body.length > bytesHeard
      ? hear(event, parseStart(Buffer.from(body.slice(0, bytesHeard))), true)
      : hear(event, JSON.parse(body)),
  );
  awaitAnswer.mockResolvedValue(undefined);
  const reporter = createReporter({ about: { version: 2 } });
  const emit = (type, properties) => reporter.report({ type, properties });
  const translator = createTranslator({ emit, after: run.clock.after });

  const tabs = lines.flatMap(({ event }) => (event?.type === "session.created" ? event.data.sessionID : []));
  await hear("terminal.shows", { listener: "terminal", front: tabs[0], tabs });
  return play(run, lines, ({ event }, t) => event && run.at(t, () => translator.hear(event)));
}

const SHELL = "permission: shell: sleep 2; touch marker";
const [COLOUR, NAME] = ["question: Which colour?", "question: lab: What is your name?"];
const LONG = "A line of text.\n".repeat(1000);
const DONE = "finished: Done.";
const asked = (kind, end) => `working ${kind}[1] working ${end}`;

/** The turn goes on for about 150 ms after a refusal, which the polled screen can miss. */
const REFUSAL = "running while waiting";
/** A subagent in the background leaves the input box idle. */
const BACKGROUND = ["running while waiting", "running while idle"];

test.each([
  [
    "permission",
    ["finished", "interrupted", "finished", "finished", "interrupted"].map((end) => asked("permission", end)),
    [SHELL, DONE, SHELL, "permission: edit: a.txt", DONE, SHELL, DONE, SHELL],
    [REFUSAL],
  ],
  [
    "question-interrupt-error",
    [
      asked("question", "finished"),
      asked("question", "interrupted"),
      "working interrupted working failed",
      asked("permission", "interrupted"),
    ],
    [COLOUR, DONE, COLOUR, "failed: Mock bad request", SHELL],
    [REFUSAL, REFUSAL],
  ],
  // The second form stays open after its turn has been interrupted.
  ["mcp-form", [asked("question", "finished"), "working question[1] interrupted"], [NAME, DONE, NAME], []],
  ["subagents", Array(2).fill(asked("permission", "finished")), [SHELL, DONE, SHELL, DONE], BACKGROUND],
])("%s follows the screen, with the right rows and alerts", async (name, rows, alerts, wrong) => {
  const lines = readTrace("opencode-2", name);
  expect(outcomeOf(lines, await replay(lines), mostUrgent)).toEqual({ wrong, rows: rows.join(" "), alerts });
});

test("a folder's form goes to the conversation that is calling its server", async () => {
  const location = { directory: "/srv/shop" };
  const calling = (sessionID, tool) => [
    ["session.created", { sessionID, location }],
    ["session.execution.started", { sessionID }],
    ["session.tool.called", { sessionID, id: "1" }],
    ["session.tool.progress", { sessionID, id: "1", metadata: { toolCalls: [{ tool }] } }],
  ];
  const form = { id: "f", sessionID: "global", metadata: { server: "mail" }, fields: [] };
  const events = [...calling("a", "mail.send"), ...calling("b", "docs.search"), ["form.created", { form }]];
  const { ledger } = await replay(events.map(([type, data], t) => ({ t, event: { type, data, location } })));
  expect(ledger.rows()).toMatchObject([
    { id: "opencode:a", state: "waiting" },
    { id: "opencode:b", state: "running" },
  ]);
});

test.each([
  ["permission.asked", { id: "p", sessionID: "a", action: "edit", resources: ["a.txt"], metadata: { diff: LONG } }],
  ["form.created", { form: { id: "f", sessionID: "a", title: "Sign this", fields: [], metadata: { message: LONG } } }],
])("%s is a wait even if its hook is cut short", async (type, data) => {
  const events = [
    ["session.created", { sessionID: "a" }],
    [type, data],
  ];
  const { ledger } = await replay(
    events.map(([type, data], t) => ({ t, event: { type, data } })),
    8000,
  );
  expect(ledger.all()).toMatchObject([{ shown: { state: "waiting" }, requests: [{ isPartial: true }] }]);
});

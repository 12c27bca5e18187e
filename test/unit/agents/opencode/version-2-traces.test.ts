import { opencode } from "../../../../companion/agents/opencode";
import { followEvents } from "../../../../companion/agents/opencode/inside/events-2";
import { startReplay } from "../../../support/replay";
import { mostUrgent, outcomeOf, play, readTrace } from "../../../support/traces";
import { startServer } from "./plugin";

const SERVER = 100;
const TERMINAL = 101;

// The recordings hold the server's own events, so they pass through the plugin too.
async function replay(lines, bytesHeard = Infinity) {
  const run = await startReplay(opencode);
  const { tracker, sent } = startServer(run, SERVER, { args: "opencode serve --service", tty: false }, bytesHeard);
  const hear = followEvents(tracker, async () => ({}));

  const tabs = lines.flatMap(({ event }) => (event?.type === "session.created" ? event.data.sessionID : []));
  run.world.processes.run(TERMINAL, { args: "opencode" });
  await run.hook(0, "terminal.shows", { listener: "terminal", front: tabs[0], tabs }, {}, TERMINAL);
  return play(run, lines, ({ event }, t) => event && run.at(t, () => hear(event).then(sent)));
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

test("a tool goes by the name that the start of its input gave", async () => {
  const events = [
    ["session.created", {}],
    ["session.execution.started", {}],
    ["session.tool.input.started", { id: "1", name: "shell" }],
    ["session.tool.called", { id: "1", input: { command: "npm test" } }],
  ];
  const { agents, ledger } = await replay(
    events.map(([type, data], t) => ({ t, event: { type, data: { sessionID: "a", ...data } } })),
  );
  expect(agents.controlsOf(ledger.all()[0]).track.activity()).toBe("shell: npm test");
});

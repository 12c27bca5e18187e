import { createAdapter } from "../../../companion/agents/opencode/adapter";
import { pipeline } from "../../support/pipeline";
import { callers, mostUrgent, outcomeOf, play, readTrace } from "../../support/traces";

function replay(lines) {
  const run = pipeline(createAdapter);
  const callerOf = callers();
  return play(run, lines, (line, at) => {
    const { type: event, properties: payload } = line.payload ?? {};
    if (event) run.feed(at, () => run.adapter.hook({ event, payload, env: {}, at }, callerOf(line)));
  });
}

const judge = (lines) => outcomeOf(lines, replay(lines), mostUrgent);
const BASH = "permission: bash: sleep 2; touch marker";
const ALLOWED = "working permission[1] working finished";

test.each([
  [
    "permission",
    `${ALLOWED} working permission[1] working interrupted ${ALLOWED}`,
    [BASH, "finished: ", BASH, BASH, "finished: "],
  ],
  [
    "question-interrupt-error",
    "working question[1] working finished working interrupted working failed",
    ["question: Which colour?", "finished: ", "failed: Mock bad request"],
  ],
])(
  "%s follows the screen, with the right rows and alerts, also when every line arrives twice",
  (name, rows, alerts) => {
    const lines = readTrace("opencode", name);
    expect(judge(lines)).toEqual({ wrong: [], rows, alerts });
    expect(judge(lines.flatMap((line) => [line, line]))).toEqual({ wrong: [], rows, alerts });
  },
);

const events = (...pairs) =>
  pairs.map(([type, properties], i) => ({
    t: i * 1000,
    payload: { type, properties },
    caller: { pid: 1, tty: true, args: "opencode" },
  }));
const status = (sessionID, type) => ["session.status", { sessionID, status: { type } }];

test("a subagent's dialog is its parent's, and its end finishes nothing", () => {
  const lines = events(
    status("main", "busy"),
    ["session.created", { info: { id: "sub", parentID: "main", title: "A helper" } }],
    status("sub", "busy"),
    ["permission.asked", { id: "1", sessionID: "sub", permission: "edit", patterns: ["a.ts"] }],
    ["permission.replied", { requestID: "1", sessionID: "sub", reply: "once" }],
    status("sub", "idle"),
  );
  expect(judge(lines)).toMatchObject({ rows: "working permission[1] working", alerts: ["permission: edit: a.ts"] });
});

test("a new conversation takes the place of an idle one, but not of one at work", () => {
  const lines = events(status("a", "busy"), status("a", "idle"), status("b", "busy"), status("c", "busy"));
  expect(
    replay(lines)
      .ledger.rows()
      .map(({ id }) => id),
  ).toEqual(["opencode:b", "opencode:c"]);
});

test.each([
  [{ command: "npm ci && npm test" }, ["npm ci", "npm test"], ["Command"]],
  [{ filepath: "/srv/shop/a.ts" }, ["a.ts"], ["Filepath"]],
  [{ filepath: "/srv/shop/a.ts" }, ["/srv/*"], ["Filepath", "Patterns"]],
])("a permission for %j leaves out the patterns %j only if they repeat it", (metadata, patterns, labels) => {
  const { ledger } = replay(
    events(["permission.asked", { id: "1", sessionID: "a", permission: "edit", metadata, patterns }]),
  );
  expect(ledger.all()[0].requests[0].parts.map(({ label }) => label)).toEqual(labels);
});

import { callerOf } from "../../../../companion/agents/kit/caller";
import { opencode } from "../../../../companion/agents/opencode";
import { wordPush } from "../../../../companion/alerts/phone/wording";
import { startReplay } from "../../../support/replay";
import { callers, mostUrgent, outcomeOf, play, readTrace } from "../../../support/traces";

// The recording takes the place of the processes.
jest.mock("../../../../companion/agents/kit/caller");

async function replay(lines) {
  const [run, nextCaller] = [await startReplay(opencode), callers()];
  return play(run, lines, (line, t) => {
    if (!line.payload?.type) return;
    callerOf.mockResolvedValue(nextCaller(line));
    return run.hook(t, line.payload.type, line.payload.properties);
  });
}

const judge = async (lines) => outcomeOf(lines, await replay(lines), mostUrgent);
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
  async (name, rows, alerts) => {
    const lines = readTrace("opencode", name);
    expect(await judge(lines)).toEqual({ wrong: [], rows, alerts });
    expect(await judge(lines.flatMap((line) => [line, line]))).toEqual({ wrong: [], rows, alerts });
  },
);

const events = (...pairs) =>
  pairs.map(([type, properties], i) => ({
    t: i * 1000,
    payload: { type, properties },
    caller: { pid: 1, tty: true, args: "opencode" },
  }));
const status = (sessionID, type) => ["session.status", { sessionID, status: { type } }];

test("a subagent's dialog is its parent's, and its end finishes nothing", async () => {
  const lines = events(
    status("main", "busy"),
    ["session.created", { info: { id: "sub", parentID: "main", title: "A helper" } }],
    status("sub", "busy"),
    ["permission.asked", { id: "1", sessionID: "sub", permission: "edit", patterns: ["a.ts"] }],
    ["permission.replied", { requestID: "1", sessionID: "sub", reply: "once" }],
    status("sub", "idle"),
  );
  expect(await judge(lines)).toMatchObject({
    rows: "working permission[1] working",
    alerts: ["permission: edit: a.ts"],
  });
});

test("a new conversation takes the place of an idle one, but not of one at work", async () => {
  const lines = events(status("a", "busy"), status("a", "idle"), status("b", "busy"), status("c", "busy"));
  expect((await replay(lines)).ledger.rows().map(({ id }) => id)).toEqual(["opencode:b", "opencode:c"]);
});

test.each([
  [{ command: "npm ci && npm test" }, ["npm ci", "npm test"], ["Command"]],
  [{ filepath: "/srv/shop/a.ts" }, ["a.ts"], ["Filepath"]],
  [{ filepath: "/srv/shop/a.ts" }, ["/srv/*"], ["Filepath", "Patterns"]],
])("a permission for %j leaves out the patterns %j only if they repeat it", async (metadata, patterns, labels) => {
  const { ledger } = await replay(
    events(["permission.asked", { id: "1", sessionID: "a", permission: "edit", metadata, patterns }]),
  );
  expect(ledger.all()[0].requests[0].parts.map(({ label }) => label)).toEqual(labels);
});

test.each([
  ["/a", "edit\nFilepath: /a\nDiff:\n@@ -1 +1 @@\n-b\n+c"],
  [`/${"b".repeat(50)}`, expect.stringContaining("cannot be shown whole")],
])("the header of a diff to %s is left out only if it repeats the path", async (path, message) => {
  const diff = `Index: ${path}\n${"=".repeat(67)}\n--- ${path}\n+++ ${path}\n@@ -1 +1 @@\n-b\n+c`;
  const asked = { id: "1", sessionID: "a", permission: "edit", metadata: { filepath: "/a", diff } };
  const { ledger } = await replay(events(["permission.asked", asked]));
  expect(wordPush(ledger.rows()[0], ledger.all()[0].requests[0]).message).toEqual(message);
});

test("of conversations that never get a row, only the latest are remembered", async () => {
  const titled = (id) => ["session.updated", { info: { id, title: `Title ${id}` } }];
  const others = Array.from({ length: 60 }, (_, i) => titled(`${i}`));
  const { ledger } = await replay(events(titled("old"), ...others, status("old", "busy"), status("59", "busy")));
  expect(ledger.all().map(({ facts }) => facts.title)).toEqual([undefined, "Title 59"]);
});

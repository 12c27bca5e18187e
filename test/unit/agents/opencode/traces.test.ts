import { opencode } from "../../../../companion/agents/opencode";
import { followEvents } from "../../../../companion/agents/opencode/inside/events-1";
import { createTracker } from "../../../../companion/agents/opencode/inside/tracker";
import { wordPush } from "../../../../companion/alerts/phone/wording";
import { startReplay } from "../../../support/replay";
import { EPOCH, mostUrgent, outcomeOf, play, readTrace } from "../../../support/traces";
import { startServer } from "./plugin";

const PID = 100;

// The recordings hold the server's own events, so they pass through the plugin too.
async function replay(lines) {
  const run = await startReplay(opencode);
  const { tracker, listener, sent } = startServer(run, PID, { args: "opencode" });
  const hear = followEvents(tracker, "/home/user/project");
  const played = await play(run, lines, async ({ payload }, t) => {
    if (!payload?.type) return;
    await run.at(t, () => hear(payload));
    await sent();
  });
  return { ...played, tracker, listener };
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

const events = (...pairs) => pairs.map(([type, properties], i) => ({ t: i * 1000, payload: { type, properties } }));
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

const toolPart = (callID, tool, status, input) => [
  "message.part.updated",
  { part: { type: "tool", sessionID: "a", callID, tool, state: { status, input } } },
];

test("a tool's report has the files of a patch, and only the start of a long input", () => {
  const patchText = `*** Add File: a.ts\n+${"x".repeat(5000)}\n*** Update File: b.ts\n*** Move to: c.ts\n`;
  const reports = [];
  const hear = followEvents(createTracker({ send: (report) => reports.push(report) }), "/srv/shop");
  for (const [type, properties] of [status("a", "busy"), toolPart("1", "apply_patch", "running", { patchText })])
    hear({ type, properties });
  expect(reports.at(-1).event.tool.patched).toEqual(["a.ts", "b.ts", "c.ts"]);
  expect(JSON.stringify(reports.at(-1)).length).toBeLessThan(2000);
});

const ASKED = ["permission.asked", { id: "1", sessionID: "a", permission: "bash", patterns: ["ls"] }];

test("the next report makes up for one that was lost", async () => {
  const { agents, tracker, ledger, clock, runTo } = await replay(events(status("a", "busy"), ASKED));
  jest.spyOn(agents, "hear").mockResolvedValueOnce({});
  tracker.close("1", "once");
  await runTo(clock.now() + 1000);
  expect(ledger.rows()).toMatchObject([{ state: "waiting" }]);
  tracker.describe("a", { title: "List the files" });
  await runTo(clock.now() + 1000);
  expect(ledger.rows()).toMatchObject([{ state: "running", requests: [] }]);
});

test("a request is answerable for as long as the plugin listens", async () => {
  const { agents, listener, ledger, clock, at } = await replay(events(ASKED));
  const isAnswerable = () => ledger.rows()[0].requests[0].answerable;
  expect(isAnswerable()).toBe(false);
  let hangUp;
  const gone = new Promise((resolve) => (hangUp = resolve));
  await at(clock.now(), () => void agents.orders.listen(listener, gone));
  expect(isAnswerable()).toBe(true);
  await at(clock.now(), hangUp);
  expect(isAnswerable()).toBe(false);
});

test("the plugin of an earlier release neither keeps a saved wait, nor starts a row", async () => {
  const run = await startReplay(opencode, { startAt: EPOCH });
  const { tracker, sent } = startServer(run, PID, { args: "opencode" });
  followEvents(tracker, "/srv/shop")({ type: ASKED[0], properties: ASKED[1] });
  await sent();
  await run.restart();
  expect(run.ledger.rows()).toMatchObject([{ state: "waiting" }]);
  for (const [event, payload] of [ASKED, status("b", "busy")]) await run.hook(run.clock.now(), event, payload, {}, PID);
  expect(run.ledger.rows()).toEqual([]);
});

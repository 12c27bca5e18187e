import { attended, PLAN, QUESTIONS, RULE } from "../../support/crowd";
import { BASH, end, sandbox, write } from "../../support/sandbox";

async function session() {
  const box = sandbox();
  const companion = await box.serve();
  return { box, companion, agent: attended(box) };
}

test.each([
  [BASH, ["allow"], { behavior: "allow" }],
  [{ ...BASH, permission_suggestions: [RULE] }, ["always"], { behavior: "allow", updatedPermissions: [RULE] }],
  [BASH, ["deny", "--message", 'No "$1" 100%'], { behavior: "deny", message: 'No "$1" 100%' }],
  [PLAN, ["allow"], { behavior: "allow", updatedInput: PLAN.tool_input }],
  [
    QUESTIONS,
    ["--choice", "Teal", "--choice", '["Ham","Egg"]'],
    {
      behavior: "allow",
      updatedInput: { ...QUESTIONS.tool_input, answers: { "Which colour?": "Teal", "Which toppings?": "Ham, Egg" } },
    },
  ],
])(
  "answer %#: the hook prints it, and the row is Running before the pid file follows",
  async (payload, args, expected) => {
    const { box, agent } = await session();
    agent.status("waiting");
    const { id, decision } = await agent.asks(payload);
    expect(await box.beckon("answer", id, ...args)).toMatchObject({ code: 0, stderr: "" });
    expect(await box.rows()).toMatchObject([{ state: "running", requests: [] }]);
    expect(await decision).toEqual(expected);
  },
);

test.each([
  ["allow", { byHook: true }, 0, /^Allowed, for "shop" in shop: Bash: npm test\n$/],
  ["deny", { byHook: true, hasFailed: true }, 0, /^Denied, for /],
  ["deny", { byHook: false }, 1, /^Too late: it was approved in its terminal first/],
  ["deny", undefined, 1, /^The agent has not taken the denial. Most likely it was approved in its terminal/],
  ["allow", { byHook: false, hasFailed: true }, 1, /^Too late: it was answered in its terminal first/],
])("%s, where the transcript then records %j, is worded by what happened", async (answer, ending, code, words) => {
  const { box, agent } = await session();
  // The second dialog keeps the status file at "waiting", whatever becomes of the first.
  agent.status("waiting");
  const { id, decision, settle } = await agent.asksOnRecord();
  await agent.asksOnRecord({ ...BASH, tool_input: { command: "ls" } }, "call-2");
  const [said] = await Promise.all([box.beckon("answer", id, answer), decision.then(() => ending && settle(ending))]);
  expect([said.code, said.stdout + said.stderr]).toEqual([code, expect.stringMatching(words)]);
});

test("a rule is not called saved while another dialog hides whose approval the agent took", async () => {
  const { box, agent } = await session();
  agent.status("waiting");
  const { id } = await agent.asksOnRecord({ ...BASH, permission_suggestions: [RULE] });
  await agent.asksOnRecord({ ...BASH, tool_input: { command: "ls" } }, "call-2");
  expect((await box.beckon("answer", id, "always")).stdout).toMatch(/^Approval sent, but not confirmed/);
});

test("an answer of which the agent keeps no record is not called taken", async () => {
  const { box, agent } = await session();
  const { id } = await agent.asks();
  expect((await box.beckon("answer", id, "deny")).stdout).toMatch(/^Denial sent, but not confirmed, for /);
});

test("an answer that the agent does not take leaves it Waiting after all", async () => {
  const { box, agent } = await session();
  agent.status("waiting");
  await box.beckon("answer", (await agent.asks()).id, "allow");
  await box.expectRows([{ state: "waiting", requests: [] }]);
});

test("a wrong answer is refused, and the request can still be answered", async () => {
  const { box, agent } = await session();
  const { id, decision } = await agent.asks(QUESTIONS);
  expect(await box.beckon("answer", id, "--choice", '["Red","Blue"]', "--choice", "Ham")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Question 1 takes one answer"),
  });
  await box.beckon("answer", id, "deny");
  expect((await decision).behavior).toBe("deny");
});

test("an answer reaches its own request once, and the other stays", async () => {
  const { box, agent } = await session();
  const [first, second] = [await agent.asks(), await agent.asks({ ...BASH, tool_input: { command: "ls" } })];
  const replies = await Promise.allSettled(
    ["deny", "deny"].map((decision) => box.ask("answer", { request: second.id, decision })),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  expect((await second.decision).behavior).toBe("deny");
  expect(await box.rows()).toMatchObject([{ state: "waiting", requests: [{ id: first.id, answerable: true }] }]);
});

test.each([
  ["its tool completes", ({ agent }) => agent.hook("PostToolUse", BASH)],
  ["the pid file moves on", ({ agent }) => agent.status("busy")],
  ["its session is killed", ({ agent }) => end(agent.child)],
])("when %s the hook is let go with no opinion, and an answer is too late", async (_, happen) => {
  const s = await session();
  const { id, decision } = await s.agent.asks();
  await happen(s);
  expect(await decision).toBeUndefined();
  expect(await s.box.beckon("answer", id, "allow")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Too late/),
  });
});

test("a hook that has timed out leaves a wait that cannot be answered", async () => {
  const { box, agent } = await session();
  box.standIn(
    "curl",
    'for arg; do shift; [ "$arg" = 3600 ] && arg=1; set -- "$@" "$arg"; done; PATH=${PATH#*:} exec curl "$@"',
  );
  const { id, decision } = await agent.asks();
  expect(await decision).toBeUndefined();
  await box.expectRows([{ state: "waiting", requests: [{ answerable: false }] }]);
  expect((await box.beckon("answer", id, "allow")).stderr).toMatch(/^The agent has stopped waiting for an answer/);
});

test.each([
  ["a subagent", "claude", { agent_id: "helper" }, {}],
  ["a background session", "claude", {}, { CLAUDE_CODE_SESSION_ATTENDED: "0" }],
  ["Codex", "codex", {}, {}],
])("the hook of %s is never held", async (_, agent, payload, env) => {
  const { box } = await session();
  const ran = await box.hook(
    "PermissionRequest",
    { session_id: "b", ...BASH, ...payload },
    { CLAUDE_CODE_ENTRYPOINT: "cli", ...env },
    agent,
  );
  expect(ran.stdout).toBe("");
  await box.expectRows([{ state: "waiting", requests: [{ answerable: false }] }]);
});

test("a Write over an existing file shows what it would change", async () => {
  const { box, agent } = await session();
  const file_path = `${box.root}/notes`;
  write(file_path, "one\ntwo\n");
  const { id } = await agent.asks({ tool_name: "Write", tool_input: { file_path, content: "one\nthree\n" } });
  expect((await box.ask("getRequest", { request: id })).parts[1]).toMatchObject({
    format: "diff",
    text: "@@ line 1\n one\n-two\n+three",
  });
});

test("a session with one open request can be named instead, and only a request that was open is too late", async () => {
  const { box, agent } = await session();
  const refusal = async (name) => (await box.beckon("answer", name, "allow")).stderr;
  const [first, second] = [await agent.asks(), await agent.asks({ ...BASH, tool_input: { command: "ls" } })];
  expect(await refusal("shop")).toContain(`has 2 open requests.\nName one of these:\n  ${first.id}  Bash: npm test`);
  await box.ask("answer", { request: first.id, decision: "deny" });
  expect((await box.beckon("answer", "shop", "allow")).stdout).toMatch(/, for "shop" in shop: Bash: ls\n$/);
  expect(await second.decision).toEqual({ behavior: "allow" });
  expect(await Promise.all([second.id, "shop", "mistyped"].map(refusal))).toEqual(
    [/^Too late/, /^"shop" has no open request/, /^There is no request "mistyped"/].map(expect.stringMatching),
  );
});

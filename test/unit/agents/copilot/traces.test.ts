import { describeDialog, describePermission } from "../../../../companion/agents/copilot/describe";
import { formIn } from "../../../../companion/agents/copilot/forms";
import { STALE_MS } from "../../../../companion/sessions/judge";
import { mostUrgent, outcomeOf, readTrace, traceNames } from "../../../support/traces";
import { replay } from "./replay";

const judge = async (lines) => outcomeOf(lines, await replay(lines), mostUrgent);
const without = (kinds, name) => readTrace("copilot", name).filter(({ kind }) => !kinds.includes(kind));
const until = (fits, name) => {
  const lines = readTrace("copilot", name);
  return lines.slice(0, lines.findIndex(fits) + 1);
};

const DONE = "finished: Done.";
const SHELL = "permission: Shell: sleep 2; touch marker";
const ORDER = "permission: shop-order";
const APPROVED = "working permission[1] working finished";
const FORM = "working permission[1] working question[1] working finished";

const EXPECTED = {
  // A script continues the conversation while the terminal shows a dialog, and writes to the same log.
  "headless-continue": {
    rows: `working finished ${APPROVED} working permission[1]`,
    alerts: [DONE, SHELL, DONE, SHELL],
  },
  permission: {
    rows: `working finished ${APPROVED} working permission[1] interrupted none`,
    alerts: [DONE, SHELL, DONE, SHELL],
  },
  question: {
    rows: "working question[1] working finished working question[1] working finished",
    alerts: ["question: Which colour?", DONE, "question: Which colour?", DONE],
  },
  plan: {
    rows: "working plan[1] interrupted working plan[1] working finished",
    alerts: ["plan: Paint it", "plan: Paint it", DONE],
  },
  "interrupt-error-clear": {
    rows: "working interrupted working interrupted working failed ready working finished",
    alerts: ["failed: 400 Mock bad request", DONE],
  },
  "esc-twice": {
    rows: "working interrupted working finished working interrupted working interrupted",
    alerts: [DONE],
  },
  "hook-decisions": { rows: "working finished working finished", alerts: [DONE, DONE] },
  "no-then-kill9": { rows: `${APPROVED} working permission[1] none`, alerts: [SHELL, DONE, SHELL] },
  subagents: {
    rows: `${APPROVED} ${APPROVED} working permission[1]`,
    alerts: [SHELL, DONE, SHELL, DONE, "permission: Shell: sleep 5"],
  },
  "background-shell": {
    rows: `${APPROVED} ${APPROVED}`,
    alerts: ["permission: Shell: sleep 5", DONE, SHELL, DONE],
  },
  "mcp-forms": {
    rows: `${FORM} ${FORM} ${FORM}`,
    alerts: [
      ...[ORDER, "question: shop: Which size of hat?", DONE],
      ...[
        ORDER,
        expect.stringMatching(/^question: shop: Where shall it go\? .* much longer than one line of it\.$/),
        DONE,
      ],
      ...[ORDER, "question: shop: Sign in to the shop", DONE],
    ],
  },
  "mcp-form-edit": {
    // This recording has no screens, and nothing else tells of a form.
    wrong: ["running while waiting"],
    rows: `${APPROVED} ${APPROVED}`,
    alerts: [ORDER, DONE, "permission: Edit: a.txt", DONE],
  },
};

describe.each(traceNames("copilot"))("%s", (name) => {
  const expected = { wrong: [], ...EXPECTED[name] };

  test("follows the screen, with the right rows and alerts, also when every hook arrives twice", async () => {
    const lines = readTrace("copilot", name);
    expect(await judge(lines)).toEqual(expected);
    expect(await judge(lines.flatMap((line) => (line.kind === "hook" ? [line, line] : line)))).toEqual(expected);
  });

  test("has the same alerts without the open sessions file", async () => {
    // Only that file says that a background command is still running.
    const wrong = name === "background-shell" ? ["idle while running"] : expected.wrong;
    expect(await judge(without(["status"], name))).toMatchObject({ wrong, alerts: expected.alerts });
  });
});

test("without the log, a notification is the request, and lasts until its tool ends", async () => {
  expect(await judge(without(["log"], "no-then-kill9"))).toMatchObject({
    rows: "working permission[1] finished working permission[1] none",
    alerts: ["permission: Run command: sleep 2; touch marker", "finished: ", expect.stringContaining("Run command")],
  });
});

test("an edit whose line in the log is too long to read is a wait all the same", async () => {
  const lines = readTrace("copilot", "mcp-form-edit");
  const request = lines.findLast(({ entry }) => entry?.type === "permission.requested").entry.data.permissionRequest;
  request.newFileContents = "A line of a lock file\n".repeat(100_000);
  const { wrong, rows, alerts } = EXPECTED["mcp-form-edit"];
  expect(await judge(lines)).toEqual({
    ...{ wrong, rows },
    alerts: alerts.with(2, "permission: Edit file: /home/user/project/a.txt"),
  });
});

test.each([
  ["waiting", "permission.requested"],
  ["running", "permission.completed"],
])("a session that is %s for long stays confirmed", async (state, type) => {
  const { ledger, clock, runTo } = await replay(until(({ entry }) => entry?.type === type, "no-then-kill9"));
  await runTo(clock.now() + STALE_MS + 1000);
  expect(ledger.rows()).toMatchObject([{ state }]);
});

describe("an MCP server's form", () => {
  const lines = readTrace("copilot", "mcp-forms");
  const [prompt, form] = lines.filter(({ kind }) => kind === "screen").map(({ text }) => text);

  test("is not found in a reply that quotes it, nor in Copilot CLI's own question", () => {
    expect(formIn(form)).toMatchObject({ from: "shop", message: "Which size of hat?" });
    expect(formIn(`${form}\n${prompt}`)).toBeUndefined();
    expect(formIn(form.replace("shop", "Copilot"))).toBeUndefined();
  });

  test("is looked for only during a call to a server", async () => {
    expect((await replay(readTrace("copilot", "permission"))).world.listings).toEqual([]);
    const { t: lastEnd } = lines.findLast(({ entry }) => entry?.type === "tool.execution_complete");
    expect((await replay(lines)).world.listings.at(-1) - lines[0].epoch).toBeLessThan(lastEnd + 1000);
  });
});

test.each([
  [{ kind: "read", path: "/etc/hosts" }, "Read: /etc/hosts"],
  [{ kind: "url", url: "https://example.com", intention: "Look it up" }, "Fetch: https://example.com"],
  [{ kind: "memory", toolCallId: "1", description: "Uses tabs" }, "memory: Uses tabs"],
  [null, "A tool"],
])("the permission %j is summed up as %s", (request, summary) => {
  expect(describePermission(request).summary).toBe(summary);
});

test("a question shows each of its fields and choices", () => {
  const textsOf = (input) => describeDialog("ask_user", input).parts.map(({ text }) => text);
  const properties = { size: { title: "Size", enum: ["S", "L"] }, name: {} };
  expect(textsOf({ message: "Which hat?", requestedSchema: { properties } })).toEqual([
    "Which hat?",
    "Size\n- S\n- L",
    "name",
  ]);
  expect(textsOf({ question: "Which hat?", choices: ["Red"] })).toEqual(["Which hat?\n- Red"]);
});

test("a request to leave the sandbox says so first", () => {
  const bypass = { requestSandboxBypass: true, requestSandboxBypassReason: "It needs the network" };
  const { summary, parts } = describePermission({ kind: "shell", fullCommandText: "npm ci", ...bypass });
  expect(summary).toMatch(/^Outside the sandbox.*npm ci/);
  expect(parts).toMatchObject([{ label: "Outside the sandbox", text: "It needs the network" }, { text: "npm ci" }]);
});

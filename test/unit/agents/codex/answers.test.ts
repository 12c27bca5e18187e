import { inspect, send } from "../../../../companion/agents/codex/answers";
import { fakeWorld } from "../../../support/world";
import { home, serveDaemon } from "./daemon";

// The real Codex sends these only with features that are off by default.

const OFFER = { decisions: ["allow", "deny"], questions: [], modes: [] };

function dialogWith(method, params, items = []) {
  const world = fakeWorld();
  serveDaemon(world, () => [{ method, params: { threadId: "a", itemId: "call", ...params } }], items);
  return { world, home: home(), thread: "a", key: "call" };
}

test("an approval warns of the host and the permissions that it would grant", async () => {
  const grants = {
    networkApprovalContext: { host: "example.com", protocol: "https" },
    additionalPermissions: { fileSystem: { write: ["/etc"] } },
  };
  const dialog = dialogWith("item/commandExecution/requestApproval", { cwd: "/shop", ...grants });
  expect((await inspect(dialog, OFFER)).parts).toMatchObject([
    { role: "warning", text: "example.com (https)" },
    { role: "warning", text: expect.stringContaining("/etc") },
    { label: "Runs in", text: "/shop" },
  ]);
});

test("a question that asks for a secret is left to the terminal", async () => {
  const dialog = dialogWith("item/tool/requestUserInput", { questions: [{ id: "q", isSecret: true }] });
  expect(await inspect(dialog, OFFER)).toEqual({ parts: [], cannotAnswer: expect.stringContaining("a secret") });
});

test.each([
  ["it is", { n: 2 }, true],
  ["it is not", { n: 1 }, false],
])(
  "an MCP tool's request is taken for a call only if that is the only one of its kind: %s",
  async (_, otherInput, isAnswerable) => {
    const _meta = { codex_approval_kind: "mcp_tool_call", tool_name: "order", tool_params: { n: 1 } };
    const call = { status: "inProgress", server: "shop", tool: "order" };
    const items = [
      { ...call, id: "call", arguments: { n: 1 } },
      { ...call, id: "other", arguments: otherInput },
    ];
    const dialog = dialogWith("mcpServer/elicitation/request", { serverName: "shop", message: "Allow?", _meta }, items);
    expect(await send({ ...dialog, key: "other" }, { decision: "allow" })).toBeUndefined();
    expect(!!(await send(dialog, { decision: "allow" }))).toBe(isAnswerable);
  },
);

import { inspect } from "../../../../companion/agents/codex/answers";
import { fakeWorld } from "../../../support/world";
import { home, serveDaemon } from "./daemon";

// The real Codex sends these only with features that are off by default.

const OFFER = { decisions: ["allow", "deny"], questions: [], modes: [] };

function dialogWith(method, params) {
  const world = fakeWorld();
  serveDaemon(world, () => [{ method, params: { threadId: "a", itemId: "call", ...params } }]);
  return { world, home: home(), thread: "a", item: "call" };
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

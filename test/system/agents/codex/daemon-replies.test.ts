import { inspect } from "../../../../companion/agents/codex/answers";
import { checkTrust } from "../../../../companion/agents/codex/diagnosis";
import { connectToDaemon } from "../../../../companion/agents/codex/rpc";
import { sandbox } from "../../../support/sandbox";

// The real Codex sends these only with features that are off by default, or under an organization's policy.
jest.mock("../../../../companion/agents/codex/rpc");

const DIALOG = { home: "/codex", thread: "a", item: "call" };
const OFFER = { decisions: ["allow", "deny"], questions: [], modes: [] };

/** A daemon that gives these results by method, and repeats its open request to a client that resumes the thread. */
function daemonWith(results, [method, params] = []) {
  connectToDaemon.mockImplementation(async (_, __, onRequest) => ({
    async call(called, _, schema) {
      if (called === "thread/resume") onRequest(1, method, { threadId: "a", itemId: "call", ...params });
      return schema.safeParse(results[called] ?? {}).data;
    },
    close() {},
  }));
}

test("an approval warns of the host and the permissions that it would grant", async () => {
  const grants = {
    networkApprovalContext: { host: "example.com", protocol: "https" },
    additionalPermissions: { fileSystem: { write: ["/etc"] } },
  };
  daemonWith({}, ["item/commandExecution/requestApproval", { cwd: "/shop", ...grants }]);
  expect((await inspect(DIALOG, OFFER)).parts).toMatchObject([
    { role: "warning", text: "example.com (https)" },
    { role: "warning", text: expect.stringContaining("/etc") },
    { label: "Runs in", text: "/shop" },
  ]);
});

test("a question that asks for a secret is left to the terminal", async () => {
  daemonWith({}, ["item/tool/requestUserInput", { questions: [{ id: "q", isSecret: true }] }]);
  expect(await inspect(DIALOG, OFFER)).toEqual({ parts: [], cannotAnswer: expect.stringContaining("a secret") });
});

test("doctor names a policy that allows only the organization's hooks", async () => {
  daemonWith({ "configRequirements/read": { requirements: { allowManagedHooksOnly: true } } });
  expect(await checkTrust({ folder: sandbox().home }, "hooks.json", [])).toMatchObject([
    { level: "problem", message: expect.stringContaining("allowManagedHooksOnly") },
  ]);
});

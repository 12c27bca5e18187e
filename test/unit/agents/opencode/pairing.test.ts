import { pairWithClients } from "../../../../companion/agents/opencode/pairing";

const client = (pid, more = {}) => ({ process: { pid }, command: "mini", ...more });
const [login, docs] = [{ cwd: "/shop" }, { cwd: "/site" }];
const drawnBy = (pid, conversation) => ({ ...conversation, terminal: { process: { pid }, env: {} } });

test.each([
  ["the only client has the latest conversation", [login, docs], [client(1)], [1, "none"]],
  ["nothing tells two clients apart", [login], [client(1), client(2)], ["unsure"]],
  ["folders tell them apart", [login, docs], [client(1, { folder: "/site" }), client(2, { folder: "/shop" })], [2, 1]],
  ["a second client does not take what the first had", [drawnBy(2, login)], [client(1), client(2)], [2]],
  ["a headless run shows nothing", [login], [client(1, { command: "run" })], ["none"]],
])("%s", (_, conversations, clients, expected) => {
  const terminals = pairWithClients(conversations, { clients, hasStrangers: false });
  expect(terminals.map(({ process, missing }) => missing ?? process.pid)).toEqual(expected);
});

test("with a browser connected too, the only client is not taken for granted", () => {
  expect(pairWithClients([login], { clients: [client(1)], hasStrangers: true })).toMatchObject([{ missing: "unsure" }]);
});

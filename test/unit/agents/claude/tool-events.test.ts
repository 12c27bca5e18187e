import { eventually } from "../../../support/sandbox";

const TERMINAL = { CLAUDE_CODE_ENTRYPOINT: "cli", CLAUDE_CODE_SESSION_ATTENDED: "1", CLAUDE_PID: "10" };
const HOOKS = [{ event: "PreToolUse" }, { event: "PreToolUse", matcher: "Write" }, { event: "Stop" }];

/** A fresh copy of the real file, against the part of Claude Code's interface that it uses. */
function load({ env = TERMINAL, hookEnv = async () => env, respond = async () => ({ ok: true }) } = {}) {
  const handlers = {};
  const bodies = [];
  jest.isolateModules(() => {
    const { carryToolEvents } = jest.requireActual("../../../../companion/agents/claude/inside/tool-events");
    carryToolEvents((name, ...rest) => (handlers[name] = rest.at(-1)));
  });
  const $ = {
    env: { get: async (name) => env[name] },
    process: { hookEnv },
    session: { id: async () => "a" },
    clock: { after: (_, run) => setImmediate(run) },
    http: { fetch: (_, { body }) => (bodies.push(body), respond()) },
  };
  return {
    bodies,
    posted: () => bodies.flatMap((body) => JSON.parse(body).hooks.map(({ event }) => event)),
    register: (plugin) => handlers["plugin.register"]($, { name: "beckon", ...plugin }, (passed) => passed),
    async call(input = {}) {
      await handlers["tool.check"]($, { tool: "Read", tool_use_id: "1", input }, async () => ({ decision: "allow" }));
      const row = { message: { content: [{ tool_use_id: "1" }] } };
      return handlers["session.append"]($, row, async () => ({ result: "text" }));
    },
  };
}

test.each([
  ["hangs", () => new Promise(() => {})],
  ["is gone", () => Promise.reject(new Error("ENOENT"))],
])("the mod takes the tool hooks' place, and a call goes on while the companion %s", async (_, respond) => {
  const mod = load({ respond });
  expect((await mod.register({ provides: { hooks: HOOKS } })).provides.hooks).toEqual(HOOKS.slice(1));
  expect(await mod.call()).toEqual({ result: "text" });
  await eventually(() => expect(mod.posted()).toEqual(["PreToolUse", "PostToolUse"]));
});

test("a mod that an upgrade has reloaded goes on, though it does not see the hooks load again", async () => {
  const mod = load();
  await mod.call();
  await eventually(() => expect(mod.posted()).toEqual(["PreToolUse", "PostToolUse"]));
});

test.each([
  ["in a headless run", { env: { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" } }, { provides: { hooks: HOOKS } }],
  ["where it cannot remove the hooks", {}, {}],
  ["in a version that lacks a call", { hookEnv: null }, undefined],
])("the mod sends nothing %s", async (_, host, plugin) => {
  const mod = load(host);
  if (plugin) expect(await mod.register(plugin)).toMatchObject(plugin);
  expect(await mod.call()).toEqual({ result: "text" });
  await new Promise(setImmediate);
  expect(mod.posted()).toEqual([]);
});

test("a huge input is cut, so that Claude Code does not refuse the whole batch", async () => {
  const mod = load();
  await mod.call({ file_path: "/srv/big.txt", content: "x".repeat(5_000_000) });
  await eventually(() => expect(mod.posted()).toEqual(["PreToolUse", "PostToolUse"]));
  expect(mod.bodies.join("")).toContain("/srv/big.txt");
  expect(mod.bodies.join("").length).toBeLessThan(100_000);
});

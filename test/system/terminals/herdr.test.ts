import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { processes } from "../../../companion/system/processes";
import { jump, routeTo, travel } from "../../../companion/terminals/jump";
import { createWayBack } from "../../../companion/terminals/way-back";
import { mac } from "../../support/mac";
import { onCleanup } from "../../support/sandbox";

// herdr does not run here. The replies follow its documentation and its source.

/** An agent in the pane w1:p2 of the session "work", and a `herdr` in a terminal for each list of arguments. */
async function inHerdr(...clients) {
  const env = { HERDR_PANE_ID: "w1:p2", HERDR_SOCKET_PATH: "" };
  const m = mac("herdr", { env, others: clients.map(() => "herdr") });
  processes.read([]).args = async (pid) => ["herdr", ...clients[pid - 50]];
  const { find } = processes.read([]);
  processes.read([]).find = async (name) => (await find(name)).map((each) => ({ ...each, tty: "/dev/ttys009" }));

  const state = { focused: "w1:p1", panes: ["w1:p1", "w1:p2"] };
  function answer({ id, method, params: { pane_id = state.focused } }) {
    if (!state.panes.includes(pane_id)) return { id, error: { code: "pane_not_found", message: "pane not found" } };
    if (method === "pane.focus") state.focused = pane_id;
    return { id, result: { type: "pane_info", pane: { pane_id, focused: pane_id === state.focused } } };
  }
  const server = createServer((socket) =>
    createInterface({ input: socket }).on("line", (line) =>
      socket.end(`${JSON.stringify(answer(JSON.parse(line)))}\n`),
    ),
  );
  env.HERDR_SOCKET_PATH = join(m.box.root, "herdr/sessions/work/herdr.sock");
  mkdirSync(dirname(env.HERDR_SOCKET_PATH), { recursive: true });
  await once(server.listen(env.HERDR_SOCKET_PATH), "listening");
  onCleanup(() => server.close());
  return { ...m, state, server };
}

test("a jump selects the pane, and the way back the one that was left", async () => {
  const m = await inHerdr(["--session", "work"]);
  const wayBack = createWayBack(m.automation.orIn);
  const outcome = await wayBack.travel(async (trip) => travel(await routeTo(m.facts, trip.table, m.automation), trip));
  expect(outcome).toMatchObject({
    reached: "pane",
    confirmed: true,
    reason: expect.stringMatching(/^herdr pane w1:p2/),
  });
  expect(m.state.focused).toBe("w1:p2");
  expect((await wayBack.back()).reason).toMatch(/^herdr pane w1:p1/);
  expect(m.state.focused).toBe("w1:p1");
});

test("a preview moves nothing", async () => {
  const m = await inHerdr(["session", "attach", "work"]);
  expect((await jump(m.facts, m.automation, "preview")).reached).toBe("pane");
  expect(m.state.focused).toBe("w1:p1");
});

test("with only other sessions attached, it gives the command that attaches", async () => {
  const m = await inHerdr([], ["--session", "play"], ["--remote", "work"]);
  expect(await m.jump()).toMatchObject({ reached: "none", command: "herdr session attach work" });
});

test("a pane or a server that has gone is said to be so", async () => {
  const m = await inHerdr(["--session", "work"]);
  const gone = { reached: "none", reason: "herdr does not list its pane" };
  m.state.panes.pop();
  expect(await m.jump()).toMatchObject(gone);
  await once(m.server.close(), "close");
  expect(await m.jump()).toMatchObject(gone);
});

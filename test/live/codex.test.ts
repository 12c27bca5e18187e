import { readdirSync } from "node:fs";
import { join } from "node:path";
import { submitPrompt } from "../../companion/agents/codex/prompts";
import { connectToDaemon } from "../../companion/agents/codex/rpc";
import { realWorld } from "../../companion/agents/world";
import { describeWith } from "../support/needs";
import { end, eventually, read, sleep } from "../support/sandbox";
import { codex, killDaemon } from "./codex";

jest.setTimeout(180_000);

/** Two terminals in one folder, and the row of each one's finished turn. */
async function twoTerminals(box, start) {
  const [first, second] = [await start(), await start()];
  await first.prompt("Hello");
  const [a] = await box.expectRows([{ reason: "finished", replyable: true }]);
  await second.prompt("Explain it");
  const rows = await box.expectRows(Array(2).fill({ reason: "finished", replyable: true }));
  const b = rows.find(({ id }) => id !== a.id);
  return { first, second, a, b };
}

describeWith(["tmux", "script"], "the real Codex", () => {
  test("with its hooks untrusted, the daemon alone follows a session, and is not changed by it", async () => {
    const { box, api, start } = await codex();
    const tui = await start({ trust: false });
    expect((await box.beckon("doctor")).stdout).toContain("Beckon's hooks are untrusted");
    await tui.prompt("Run sleep 3");
    await box.expectRows([{ state: "waiting", reason: "permission", title: "A scripted task", requests: [] }]);
    // A row has a note while its terminal is unknown.
    await eventually(async () => expect((await box.rows())[0].note).toBeUndefined());
    await tui.press("y");
    await box.expectRows([{ state: "running" }]);
    await box.expectRows([{ reason: "finished", unseen: true, reply: "Done." }]);
    await tui.prompt("Fail");
    await box.expectRows([{ reason: "failed", reply: "Scripted failure" }]);
    expect((await box.ask("status")).agentsHeardAt).toEqual({});
    expect([...api.clients]).toEqual(["codex-tui codex-tui"]);
  });

  test.each([{}, { title: [] }, { title: [], asMac: true }])(
    "two tmux panes in one folder on one daemon, with %j",
    async (options) => {
      const { box, startInTmux, asking, companion } = await codex(options);
      const [first, second] = [await startInTmux(), await startInTmux()];
      expect((await box.beckon("doctor")).stdout).not.toContain("untrusted");
      await second.prompt("Run touch second");
      await first.prompt("Run touch first");
      const [a, b] = [await asking("touch first"), await asking("touch second")];
      await first.expectJump(a.id);
      await second.expectJump(b.id);

      await end(companion);
      await box.serve();
      expect(await box.rows()).toMatchObject([b, a].map(({ id, since }) => ({ id, since, state: "waiting" })));
      await second.expectJump(b.id);

      await second.press("Escape");
      await box.expectRows([{ id: a.id }, { id: b.id, reason: "interrupted", unseen: false }]);
      await second.prompt("/clear");
      await box.expectRows([{ id: a.id }]);
      await second.prompt("Run touch third");
      const c = await asking("touch third");
      await second.expectJump(c.id);

      await first.server.tmux("kill-pane", "-t", first.pane.id);
      await box.expectRows([{ id: a.id, state: "waiting", note: "no terminal" }, { id: c.id }]);
      const { reached, command } = await box.ask("focus", { session: a.id });
      expect([reached, command]).toEqual(["none", expect.stringContaining(`&& codex resume ${a.agentSessionId}`)]);
      const resumed = await startInTmux({ args: ["resume", a.agentSessionId] });
      await eventually(() => resumed.expectJump(a.id));

      await second.press("Escape");
      await box.expectRows([{ id: a.id }, { reason: "interrupted" }]);
      await second.prompt("/quit");
      await box.expectRows([{ id: a.id, state: "waiting" }]);
    },
  );

  test.each([{}, { asMac: true }])(
    "with two terminals in one folder, a reply reaches only what one of them shows: %j",
    async (options) => {
      const { box, start } = await codex(options);
      const { first, second, a, b } = await twoTerminals(box, start);

      await second.prompt("/new");
      await eventually(async () => expect(await second.text()).not.toContain("/new"));
      await sleep(1000);
      expect((await box.beckon("reply", b.id, "Run touch unseen")).code).toBe(1);
      await box.expectRows([{ id: a.id, replyable: true }]);
      expect((await box.beckon("reply", a.id, "In sight")).code).toBe(0);
      await first.shows(/In sight[^]*Done\./);

      await first.prompt(`/resume ${b.agentSessionId}`);
      await first.shows("Shall I apply");
      await eventually(async () => expect((await box.rows()).filter(({ id }) => id === a.id)).toEqual([]));
      await box.expectRows([{ id: b.id, replyable: true }]);
      expect((await box.beckon("reply", b.id, "Moved over")).code).toBe(0);
      await first.shows(/Moved over[^]*Done\./);
    },
  );

  test("a reply follows a failed turn, and one that meets a turn which has just begun is taken back", async () => {
    const { box, api, start } = await codex();
    const tui = await start();
    await tui.prompt("Fail");
    const [{ id, agentSessionId }] = await box.expectRows([{ reason: "failed", replyable: true }]);
    expect((await box.beckon("reply", id, "Run sleep 1")).code).toBe(0);
    await tui.shows("Would you like to run");

    const rpc = await connectToDaemon(realWorld, join(box.home, ".codex"));
    await expect(submitPrompt(rpc, agentSessionId, "Too late").finally(rpc.close)).rejects.toThrow("is busy");
    await box.beckon("answer", id, "allow");
    await box.expectRows([{ reason: "finished" }]);
    await sleep(2000);
    expect(JSON.stringify(api.requests)).not.toContain("Too late");
  });

  test("a terminal that goes to another's conversation takes no reply to the one that it left", async () => {
    const { box, start } = await codex();
    const { first, second, a, b } = await twoTerminals(box, start);

    await first.prompt(`/resume ${b.agentSessionId}`);
    await first.shows("Shall I apply");
    await sleep(1000);
    expect((await box.beckon("reply", a.id, "Out of sight")).code).toBe(1);
    expect((await box.beckon("reply", b.id, "In sight")).code).toBe(0);
    await second.shows(/In sight[^]*Done\./);
  });

  test.each([[[]], [["--no-daemon"]]])(
    "on the macOS paths, a first prompt that begins with a subcommand hides no tmux pane: %j",
    async (flags) => {
      const { box, start, startInTmux } = await codex({ asMac: true });
      const trusting = await start();
      await trusting.prompt("/quit");
      await trusting.shows("exit 0");
      const tui = await startInTmux({ args: [...flags, "review the diff"] });
      const [{ id, note }] = await box.expectRows([{ reason: "finished" }]);
      expect(note).toBeUndefined();
      await tui.expectJump(id);
    },
  );

  test("an approval is allowed, refused and always allowed from outside, a late one is not, and limits arrive", async () => {
    const { box, start, asking } = await codex();
    const tui = await start();
    async function answer(command, decision) {
      await tui.prompt(`Run ${command}`);
      const [{ id }] = (await asking(command)).requests;
      await tui.shows("Would you like to run");
      const { offer, parts } = await box.ask("getRequest", { request: id });
      expect(parts.at(-1)).toMatchObject({ label: "Runs in", text: join(box.home, "shop") });
      expect(await box.beckon("answer", id, decision)).toMatchObject({
        code: 0,
        stdout: expect.stringMatching(decision === "deny" ? /^Denied, for / : /^Allowed.*, for /),
      });
      await box.expectRows([{ reason: "finished" }]);
      expect((await box.beckon("answer", id, "allow")).code).toBe(1);
      return offer.rule;
    }
    await answer("touch allowed", "allow");
    await answer("touch denied", "deny");
    expect(await answer("touch always", "always")).toBe("allow commands that start with: touch always");
    expect(readdirSync(join(box.home, "shop")).sort()).toEqual(["allowed", "always"]);
    expect(read(join(box.home, ".codex/rules/default.rules"))).toContain('"touch", "always"');
    expect((await box.beckon("usage")).stdout).toMatch(
      /^Codex: 12% of the five-hour limit.*\nCodex: 40% of the weekly.*\n.*\d% of its context/,
    );
  });

  test("a session keeps its row and its tmux pane behind a side conversation, and when the daemon is killed", async () => {
    const { box, startInTmux } = await codex();
    const tui = await startInTmux();
    await tui.prompt("Hello");
    const [{ id }] = await box.expectRows([{ reason: "finished" }]);
    await tui.prompt("/side");
    await sleep(5000);
    await tui.expectJump(id);
    await tui.press("C-_");

    await sleep(1000);
    await tui.prompt("/plan");
    await tui.shows("Plan mode");
    await tui.prompt("Plan Paint it red");
    await box.expectRows([{ id, reason: "plan" }]);
    killDaemon(box);
    // The TUI takes the dialog down while it reconnects.
    await tui.shows("Reconnecting");
    await box.expectRows([{ id, state: "idle" }]);
    await tui.expectJump(id);
  });

  test("a turn whose daemon is killed is interrupted, though its terminal spins on", async () => {
    const { box, start, asking } = await codex();
    const tui = await start();
    await tui.prompt("Run sleep 20");
    const { id, requests } = await asking("sleep 20");
    await tui.shows("Would you like to run");
    await box.ask("answer", { request: requests[0].id, decision: "allow" });
    await sleep(1000);
    killDaemon(box);
    await tui.shows("Reconnecting");
    await box.expectRows([{ id, state: "idle", reason: "interrupted" }]);
  });

  test("without the daemon, the tmux pane's title tells of a Yes and its screen of a dismissed plan", async () => {
    const { box, startInTmux, asking } = await codex({ title: ["activity", "thread-name", "project-name"] });
    const tui = await startInTmux({ args: ["--no-daemon"] });
    await tui.prompt("Run sleep 4");
    await tui.expectJump((await asking("sleep 4")).id);
    await tui.shows("Would you like to run");
    await sleep(1000);
    await tui.press("y");
    await box.expectRows([{ state: "running", title: "A scripted task" }]);
    expect((await box.ask("explain", { session: "codex:" })).evidence.at(-1)).toMatchObject({
      source: "terminal title",
    });
    await box.expectRows([{ reason: "finished" }]);

    await tui.prompt("/plan");
    await tui.shows("Plan mode");
    await tui.prompt("Plan Paint it red");
    await tui.shows("Implement this plan?");
    await sleep(3000);
    expect(await box.rows()).toMatchObject([{ reason: "plan", requests: [{ summary: "Paint it red" }] }]);
    await tui.press("Escape");
    await box.expectRows([{ state: "idle", unseen: false }]);
  });
});

import { join } from "node:path";
import { attended, PLAN } from "../../support/crowd";
import { withMod } from "../../support/mod";
import { BASH, BECKON, end, eventually, QUIET, sandbox, write } from "../../support/sandbox";

async function idle() {
  const box = sandbox();
  const companion = await box.serve();
  const agent = await withMod(box);
  /** Sends a reply, and plays the hook by which the agent starts its turn. */
  async function reply(send, count = 1) {
    const sent = send();
    await eventually(() => expect(agent.did()).toHaveLength(count));
    await agent.hook("UserPromptSubmit", { prompt: JSON.parse(agent.did().at(-1)) });
    return sent;
  }
  const refusal = (text = "Go on") => box.ask("reply", { session: agent.id, text }).catch(({ message }) => message);
  return { box, companion, agent, reply, refusal };
}

describe("show", () => {
  test("gives the reply whole under its prompt, which no snapshot carries, and then the tool at work", async () => {
    const box = sandbox();
    await box.serve();
    const agent = box.agent("a");
    const reply = `# Findings\n\n${"A line of **the** reply.\n".repeat(2000)}\x1b[2JThe end.`;
    await agent.hook("UserPromptSubmit", { prompt: "Look into\nit" });
    await agent.hook("Stop", { last_assistant_message: reply });
    await box.expectRows([{ unseen: true, reply: expect.stringMatching(/^Findings A line of the reply/) }]);
    expect(JSON.stringify(await box.snapshot())).not.toContain("The end");
    expect(JSON.parse((await box.beckon("show", "look into", "--json")).stdout)).toMatchObject({
      prompt: "Look into\nit",
      reply,
    });
    expect((await box.beckon("show", "a")).stdout).toMatch(
      /> Look into\n> it\n\n# Findings[^]*\\u\{1b\}\[2JThe end.\n$/,
    );

    await agent.hook("UserPromptSubmit", { prompt: "Test it" });
    await agent.hook("PreToolUse", { ...BASH, tool_use_id: "1" });
    const { prompt, reply: stale, activity } = await box.ask("show", { session: "a" });
    expect([prompt, stale, activity]).toEqual(["Test it", undefined, "Bash: npm test"]);
    await agent.hook("PostToolUse", { ...BASH, tool_use_id: "1" });
    expect((await box.ask("show", { session: "a" })).activity).toBeUndefined();
  });

  test("gives an edit with its context, under its relative path, and a plan once", async () => {
    const box = sandbox();
    await box.serve();
    const [agent, file_path] = [attended(box), join(box.home, "shop/src/a.ts")];
    write(file_path, "1\n2\n3\n4\nold\n6\n");
    const { id } = await agent.asks({
      tool_name: "Edit",
      tool_input: { file_path, old_string: "old", new_string: "$&" },
    });
    expect(await box.ask("getRequest", { request: id })).toMatchObject({
      summary: "Edit: src/a.ts",
      parts: [{ text: "src/a.ts" }, { text: "@@ line 2\n 2\n 3\n 4\n-old\n+$&\n 6" }],
    });
    expect((await box.ask("getRequest", { request: id, brief: true })).parts[1].text).toBe("-old\n+$&");

    await agent.asks({ ...PLAN, tool_input: { ...PLAN.tool_input, planFilePath: "/internal.md" } });
    expect((await box.beckon("show", "a")).stdout.match(/Paint it|internal/g)).toEqual(["Paint it"]);
  });
});

describe("a reply", () => {
  test("reaches an idle session as it was written, and of two at once only one does", async () => {
    const { box, agent, reply } = await idle();
    const text = "!rm -rf $(pwd)\n\t'and' \"more\"";
    const send = () => box.exec(BECKON, ["reply", "a", "-"], { input: `\ufeff${text.replace("\n", "\r\n")}\r\n` });
    const outcomes = await reply(() => Promise.all([send(), send()]));
    expect([outcomes.map(({ code }) => code).sort(), agent.did()]).toEqual([[0, 1], [JSON.stringify(text)]]);
  });

  test("says whom it reached, and is refused if it names a turn that a later one has followed", async () => {
    const { box, agent, reply } = await idle();
    async function finishTurn(question) {
      await agent.hook("UserPromptSubmit", { prompt: "Tidy up" });
      await agent.hook("Stop", { last_assistant_message: question });
      await box.expectRows([{ question, replyable: true }]);
      return (await box.ask("show", { session: "a" })).turn;
    }
    const earlier = await finishTurn("Shall I add a test?");
    const latest = await finishTurn("Shall I drop the table?");
    expect(await box.beckon("reply", "a", "Yes", "--turn", earlier)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("a later turn"),
    });
    expect(agent.did()).toEqual([]);
    const { stdout } = await reply(() => box.beckon("reply", "a", "No", "--turn", latest));
    expect(stdout).toBe('Replied to "Tidy up" in shop.\n');
  });

  test("never goes to another session because the one that its name meant was cleared", async () => {
    const { box, companion, agent } = await idle();
    const neighbour = await withMod(box, "b");
    for (const [each, prompt] of [
      [agent, "login"],
      [neighbour, "Delete the old login tables"],
    ]) {
      await each.hook("UserPromptSubmit", { prompt });
      await each.hook("Stop");
    }
    await box.expectRows([{ replyable: true }, { replyable: true }]);
    await agent.hook("SessionEnd", { reason: "clear" });
    await agent.hook("SessionStart", { session_id: "next", source: "clear" });
    agent.status("idle", { sessionId: "next" });
    await eventually(async () => expect((await box.rows()).map(({ id }) => id)).not.toContain(agent.id));
    for (const args of [
      ["reply", "login", "Yes, go on"],
      ["interrupt", "login"],
      ["answer", "login", "allow"],
    ]) {
      expect(await box.beckon(...args)).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/"login".* has ended/),
      });
    }
    await end(companion, "SIGTERM");
    await box.serve();
    await neighbour.hook("UserPromptSubmit", { prompt: "Delete the old login tables" });
    await eventually(async () => expect(JSON.stringify(await box.rows())).toContain("login tables"));
    for (const name of ["login", "Delete the old login tables"])
      expect((await box.beckon("interrupt", name)).stderr).toContain("from before Beckon's restart");
    expect((await box.beckon("snooze", "claude:b", "0")).stderr).not.toContain("restart");
    expect(neighbour.did()).toEqual([]);
  });

  test("is not offered after Esc in a turn, until the user has typed again", async () => {
    const { box, agent, refusal } = await idle();
    await agent.hook("UserPromptSubmit", { prompt: "Tidy up" });
    await agent.hook("Interrupt", { reason: "stop" });
    await box.expectRows([{ reason: "interrupted", replyable: false }]);
    expect(await refusal()).toContain("takes the next prompt only there");
    await agent.hook("UserPromptSubmit", { prompt: "Go on" });
    await agent.hook("Stop");
    await box.expectRows([{ reason: "finished", replyable: true }]);
  });

  test("is not offered to a session in an editor's panel, though its mod listens", async () => {
    const { box, agent, refusal } = await idle();
    agent.status("waiting", { entrypoint: "claude-vscode" });
    await box.expectRows([{ state: "waiting" }]);
    agent.status("idle", { entrypoint: "claude-vscode" });
    await box.expectRows([{ state: "idle", replyable: false }]);
    expect([await refusal(), agent.did()]).toEqual([expect.stringContaining("editor's panel"), []]);
  });

  test("of 300 MB is refused by its limit, without being read whole", async () => {
    const { box } = await idle();
    const flood = `yes | head -c 300000000 | NODE_OPTIONS=--max-old-space-size=200 "$0" reply a -`;
    expect(await box.exec("sh", ["-c", flood, BECKON])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^A reply can have at most 100000 characters/),
    });
  });

  test("is the user's turn, even when a scheduled one is due", async () => {
    const { box, agent, reply } = await idle();
    const schedule = { session_crons: [{ next_fire_at: Date.now() }] };
    await agent.hook("Stop", schedule);
    await reply(() => box.ask("reply", { session: agent.id, text: "Go on" }));
    await agent.hook("Stop", { ...schedule, last_assistant_message: "Went on." });
    const [{ quiet }] = await box.expectRows([{ reply: "Went on." }]);
    expect(quiet).toBeUndefined();
  });

  test("is refused, with the reason, unless the session is idle and replying is on", async () => {
    const { box, agent, refusal } = await idle();
    expect([await refusal(" \n"), await refusal("a\x1b[201~")]).toEqual([
      "The reply is empty.",
      "The reply holds a control character.",
    ]);
    const cases = [
      ["busy", {}, { state: "running", interruptible: true }, "in the middle of a turn"],
      ["waiting", {}, { state: "waiting", interruptible: true }, "has a dialog open"],
      ["idle", {}, { replyable: true }],
      ["waiting", { waitingFor: "dialog open" }, { state: "idle", interruptible: false }, "may have a menu open"],
      ["idle", {}, { replyable: true }],
    ];
    for (const [status, more, row, reason] of cases) {
      agent.status(status, more);
      await box.expectRows([{ replyable: false, ...row }]);
      if (reason) expect(await refusal()).toContain(reason);
    }
    write(box.paths.config, { ...QUIET, replies: { enabled: false } });
    await box.expectRows([{ replyable: false }]);
    expect(await box.beckon("reply", "a", "Go on")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^Replying is turned off.*\nGo there with `beckon focus claude:a`/),
    });
    expect(agent.did()).toEqual([]);
  });

  test.each([
    ["clear", "moved on to another conversation"],
    ["start a turn", "is busy"],
  ])("is refused by the mod when Beckon has yet to hear of: %s", async (step, reason) => {
    const { agent, refusal } = await idle();
    await agent.step(step);
    expect([await refusal(), agent.did()]).toEqual([expect.stringContaining(reason), []]);
  });

  test("that meets a menu which has just opened is refused, and does not fire when the menu closes", async () => {
    const { agent, refusal } = await idle();
    await agent.step("open a menu");
    expect(await refusal()).toContain("a menu open");
    await agent.step("close the menu");
    await eventually(() => expect(agent.did()).toEqual(["dropped"]));
  });

  test("under an organization's policy is sent if in time, and else loses its text and its turn", async () => {
    const [timely, late] = await Promise.all([idle(), idle()]);
    await Promise.all([timely, late].map(({ agent }) => agent.step("apply a policy")));
    await late.agent.step("open a menu");
    const [sent, refused] = await Promise.all([timely.reply(timely.refusal), late.refusal()]);
    expect([sent, timely.agent.did()]).toEqual([{ status: "sent" }, ['"Go on"']]);
    expect(refused).toContain("a menu open");
    await late.agent.step("close the menu");
    await eventually(() => expect(late.agent.did()).toEqual([expect.stringMatching(/^"Beckon dropped/), "aborted"]));
  });

  test("does not fire when a suspended agent is resumed", async () => {
    const { agent, refusal } = await idle();
    agent.host.kill("SIGSTOP");
    const [refused, sentAt] = [refusal(), Date.now()];
    await eventually(() => expect(Date.now() - sentAt).toBeGreaterThan(4000));
    agent.host.kill("SIGCONT");
    expect([await refused, agent.did()]).toEqual([expect.stringContaining("not responding"), []]);
  });

  test("has no route without the mod, to a conversation in two terminals, or to another agent", async () => {
    const { box } = await idle();
    box.agent("a").status("idle");
    box.agent("b").status("idle");
    await box.hook("SessionStart", { session_id: "g" }, {}, "gemini");
    await box.expectRows(Array(4).fill({ replyable: false }));
    const reasons = ["claude:a", "b", "g"].map(async (session) => (await box.ask("show", { session })).cannotReply);
    expect((await Promise.all(reasons)).join()).toMatch(/two terminals.*mod is not connected.*never types/);
  });

  test("works again once the mod has found a new companion, and so does an interrupt", async () => {
    const { box, companion, agent, reply } = await idle();
    await end(companion);
    await box.serve();
    await box.expectRows([{ replyable: true }]);
    expect((await box.beckon("interrupt", "a")).stderr).toMatch(/^That session has no turn to stop/);
    await reply(() => box.ask("reply", { session: "a", text: "Go on" }));
    agent.status("busy");
    await box.expectRows([{ interruptible: true }]);
    expect((await box.beckon("interrupt", "a")).code).toBe(0);
    await eventually(() => expect(agent.did()).toEqual(['"Go on"', "aborted"]));
  });
});

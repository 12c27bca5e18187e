import { existsSync } from "node:fs";
import { join } from "node:path";
import { DUNST, startDunst } from "../support/desktop";
import { describeWith } from "../support/needs";
import { BECKON, end, eventually, QUIET, sandbox, write } from "../support/sandbox";
import { terminal } from "../support/tmux";
import { agentProgram, shown } from "./agent";
import { prepareClaude, startClaude } from "./claude";
import { codex } from "./codex";
import { LONG_REPLY } from "./model";
import { prepareOpenCode } from "./opencode";

jest.setTimeout(240_000);

const COMMAND = `node -e "require('fs').writeFileSync('made', ''); setTimeout(Date, 3000)"`;
const RUN = [{ text: "I will run it." }, { tool: "Bash", input: { command: COMMAND } }];

const STARTS = {
  async "Claude Code"() {
    const box = sandbox();
    const companion = await box.serve();
    const screen = await startClaude(box, [{ text: LONG_REPLY }, { text: "Done." }, RUN, RUN]);
    return { box, companion, screen, dialog: "Do you want to proceed?" };
  },
  async Codex() {
    const { box, companion, start } = await codex();
    return { box, companion, screen: await start(), dialog: "Would you like to run" };
  },
  OpenCode: () => startOpenCode("opencode"),
  "OpenCode 2": () => startOpenCode("opencode2"),
};

async function startOpenCode(program) {
  const box = sandbox();
  const { start } = await prepareOpenCode(box, program);
  return { box, companion: await box.serve(), screen: await start(), dialog: "Permission required" };
}

const hides = (screen, text) => eventually(async () => expect(await screen.text()).not.toContain(text));

describeWith(["tmux", "script"], "the inbox", () => {
  test.each(Object.keys(STARTS))("%s is read, replied to, interrupted, and answered after a restart", async (name) => {
    const { box, screen, dialog, ...started } = await STARTS[name]();
    const made = join(box.home, "shop/made");
    let { companion } = started;
    const restart = async () => void (await end(companion), (companion = await box.serve()));

    await screen.prompt("Explain it");
    const finished = { state: "idle", unseen: true, question: "Shall I apply the fix?", replyable: true };
    const [{ id }] = await box.expectRows([finished]);
    expect(await shown(box, id)).toMatchObject({ prompt: "Explain it", reply: LONG_REPLY });
    await restart();
    await box.expectRows([finished]);
    expect(await shown(box, id)).toMatchObject({ prompt: "Explain it", reply: LONG_REPLY });

    await screen.press("-l", "half a thought");
    const text = "!touch made\nand a second line";
    expect(await box.exec(BECKON, ["reply", id, "-"], { input: text })).toMatchObject({ code: 0, stderr: "" });
    expect((await box.beckon("reply", id, "Too soon")).code).toBe(1);
    await box.expectRows([{ reply: "Done.", replyable: true }]);
    expect(await shown(box, id)).toMatchObject({ prompt: text, reply: "Done." });
    await screen.shows(/and a second line[^]*half a thought/);
    await screen.press("C-u");

    await box.beckon("reply", id, `Run ${COMMAND}`);
    await box.expectRows([{ state: "waiting", replyable: false, interruptible: true }]);
    await screen.shows(dialog);
    await eventually(async () => expect((await shown(box, id)).reply).toBe("I will run it."));
    expect(await box.beckon("reply", id, "yes")).toMatchObject({ code: 1, stderr: expect.stringContaining("dialog") });
    expect(await box.beckon("interrupt", id)).toMatchObject({ code: 0, stderr: "" });
    await box.expectRows([{ reason: "interrupted", replyable: true }]);
    await hides(screen, dialog);
    expect([existsSync(made), /Too soon/.test(await screen.text())]).toEqual([false, false]);

    await box.beckon("reply", id, `Run ${COMMAND}`);
    const asking = [{ requests: [{ summary: expect.stringContaining("writeFileSync"), answerable: true }] }];
    const [{ requests, since }] = await box.expectRows(asking);
    await screen.shows(dialog);
    await restart();
    expect(await box.expectRows(asking)).toMatchObject([{ since, requests: [{ id: requests[0].id }] }]);
    expect((await box.beckon("answer", id, "allow")).code).toBe(0);
    await eventually(async () => expect((await shown(box, id)).activity).toContain("writeFileSync"));
    await eventually(() => expect(existsSync(made)).toBe(true));
    await box.expectRows([{ interruptible: true }]);
    expect(await box.beckon("interrupt", id)).toMatchObject({ code: 0, stderr: "" });
    await box.expectRows([{ reason: "interrupted" }]);
  });

  test("Claude Code takes no reply over a menu or after /clear, and a slash command leaves its age alone", async () => {
    const box = sandbox();
    await box.serve();
    const claude = await startClaude(box, []);
    await claude.prompt("Hello");
    const [{ id, since }] = await box.expectRows([{ reason: "finished", replyable: true }]);
    await claude.prompt("/model");
    await box.expectRows([{ replyable: false }]);
    expect(await box.beckon("reply", id, "Over a menu")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("menu"),
    });
    await claude.press("Escape");
    await box.expectRows([{ replyable: true }]);
    await claude.prompt("/rename Renamed");
    await box.expectRows([{ title: "Renamed", replyable: true, since }]);
    expect((await box.beckon("reply", "Renamed", "/model")).code).toBe(1);

    await claude.prompt("/clear");
    const [cleared] = await box.expectRows([{ reason: "ready", replyable: true }]);
    expect((await box.beckon("reply", id, "To the old one")).code).toBe(1);
    expect((await box.beckon("reply", cleared.id, "To the new one")).code).toBe(0);
    await box.expectRows([{ reason: "finished" }]);
    expect(claude.heard.map((message) => /Hello|Over a menu|To the \w+ one/.exec(message)[0])).toEqual([
      "Hello",
      "To the new one",
    ]);
  });

  test("Claude Code takes a reply at once after /resume, and offers none after Esc", async () => {
    const box = sandbox();
    await box.serve();
    const claude = await startClaude(box, [
      { text: "First." },
      { text: "Second." },
      { tool: "Bash", input: { command: "sleep 30" } },
    ]);
    await claude.prompt("Hello");
    const [{ id, agentSessionId }] = await box.expectRows([{ reason: "finished" }]);
    await claude.prompt("/clear");
    await box.expectRows([{ reason: "ready" }]);
    await claude.prompt(`/resume ${agentSessionId}`);
    await eventually(async () => expect(await box.rows()).toMatchObject([{ id, replyable: true }]), 10_000);
    expect(await box.beckon("reply", id, "Go on")).toMatchObject({ code: 0 });
    await box.expectRows([{ reply: "Second.", replyable: true }]);

    await claude.prompt("Wait");
    await eventually(async () => expect((await shown(box, id)).activity).toContain("sleep 30"));
    await claude.press("Escape");
    await box.expectRows([{ reason: "interrupted", replyable: false }]);
    expect((await shown(box, id)).cannotReply).toContain("You stopped its turn");
  });

  test("a reply that the user's own hook holds up for too long is refused, and never sent", async () => {
    const box = sandbox();
    await box.serve();
    const { start } = await prepareClaude(box, []);
    const hooks = { UserPromptSubmit: [{ hooks: [{ type: "command", command: "sleep 12" }] }] };
    write(join(box.home, ".claude/settings.json"), { hooks });
    const claude = await start();
    const [{ id }] = await box.expectRows([{ replyable: true }]);
    expect(await box.beckon("reply", id, "Late")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("held the reply up"),
    });
    await claude.shows("Beckon dropped this reply");
    expect(claude.heard).toEqual([]);
  });

  test("a request of Claude Code's that was closed during a restart is not offered again", async () => {
    const box = sandbox();
    const companion = await box.serve();
    const outside = ["one", "two"].map((name) => join(box.root, `${name}.txt`));
    outside.forEach((file) => write(file, "text"));
    const claude = await startClaude(box, [outside.map((file_path) => ({ tool: "Read", input: { file_path } }))]);
    await claude.prompt("Read both");
    const [{ requests }] = await box.expectRows([{ requests: [{ answerable: true }, { answerable: true }] }]);
    await claude.shows("1 of 2");
    const asked = async () => /Read\(.*(one|two)\.txt\)/.exec(await claude.text())[1];
    const first = await eventually(asked);
    await end(companion);
    await eventually(async () => (await asked()) !== first || Promise.reject(await claude.press("1")));
    await box.serve();
    const { id } = requests.find(({ summary }) => summary.includes(first));
    // Each hook ends once it has asked the new companion, and has been turned down.
    await eventually(async () => expect((await box.exec("pgrep", ["-f", `${box.home}/.beckon/hook`])).stdout).toBe(""));
    expect((await box.rows())[0].requests.filter(({ answerable }) => answerable)).toEqual([]);
    expect((await box.beckon("answer", id, "deny")).code).toBe(1);
  });

  test("headless runs end on time beside a hung companion", async () => {
    const box = sandbox();
    const { cwd } = await prepareClaude(box, [], { thinkMs: 0 });
    await prepareOpenCode(box);
    (await box.serve()).kill("SIGSTOP");
    // A request that was left open would keep either for 30 s or more.
    for (const args of [
      ["claude", "-p"],
      [agentProgram("opencode"), "run"],
    ])
      expect(await box.exec("timeout", ["25", ...args, "Hello"], { cwd })).toMatchObject({
        code: 0,
        stdout: expect.stringContaining("Done."),
      });
  });

  test("Codex stays in Plan mode after a reply, and a patch can be answered after a restart", async () => {
    const { box, companion, start } = await codex();
    const tui = await start();
    await tui.prompt("Patch note.txt");
    await box.expectRows([{ requests: [{ answerable: true }] }]);
    await end(companion);
    await box.serve();
    const [{ id, requests }] = await box.expectRows([
      { requests: [{ summary: "apply_patch: note.txt", answerable: true }] },
    ]);
    expect((await box.ask("getRequest", { request: requests[0].id })).parts[0].text).toContain("hello");
    await box.beckon("answer", id, "allow");
    await box.expectRows([{ reason: "finished" }]);

    await tui.press("BTab");
    await tui.prompt("Explain it");
    await box.expectRows([{ question: expect.any(String), replyable: true }]);
    await box.beckon("reply", id, "Plan Paint it");
    await box.expectRows([{ reason: "plan", replyable: false }]);
    await tui.shows("Implement this plan?");
  });

  test("of the ways that OpenCode stops, only a crash counts as a death", async () => {
    const box = sandbox();
    const { start } = await prepareOpenCode(box);
    await box.serve();
    const stops = {
      closed: (screen) => screen.close(),
      quit: (screen) => screen.prompt("/exit"),
      killed: async (_, session) => process.kill((await box.ask("explain", { session })).pid, "SIGKILL"),
    };
    for (const stop of Object.values(stops)) {
      const screen = await start();
      await screen.prompt("Run sleep 20");
      await screen.shows("Permission required", 60_000);
      const [row] = await box.expectRows([{ requests: [{ answerable: true }] }]);
      await box.beckon("answer", row.id, "allow");
      await hides(screen, "Permission required");
      await stop(screen, row.id);
      await box.expectRows([]);
    }
    expect((await box.snapshot()).ended.map(({ how }) => how)).toEqual(["died", "exited", "exited"]);
  });
});

describeWith(["tmux", "script", ...DUNST], "what ended", () => {
  test("a crash of Claude Code is announced once and resumed in tmux, and a closed terminal is not announced", async () => {
    const box = sandbox({ config: { alerts: { ...QUIET.alerts, failed: true, sound: false } } });
    const dunst = await startDunst(box);
    const { start } = await prepareClaude(box, [RUN, RUN]);
    await box.serve();
    const closed = await start();
    await closed.prompt("Make it");
    await box.expectRows([{ state: "waiting" }]);
    await closed.close();
    await box.expectRows([]);

    const claude = await start({ open: terminal });
    await claude.prompt("Make it again");
    const [{ id }] = await box.expectRows([{ state: "waiting" }]);
    await claude.shows("Do you want to proceed?");
    await eventually(async () => expect((await shown(box, id)).reply).toBe("I will run it."));
    process.kill((await box.ask("explain", { session: id })).pid, "SIGKILL");
    await dunst.expectDisplayed(1);
    expect(await box.snapshot()).toMatchObject({ sessions: [], ended: [{ id, how: "died" }, { how: "exited" }] });

    // A login shell starts from the system's PATH.
    for (const profile of [".profile", ".bash_profile", ".zprofile"])
      write(join(box.home, profile), `PATH="${box.env.PATH}"`);
    await claude.server.attach("main");
    await claude.server.pane(["new-window"], `${BECKON} open ${id}; sleep 600`);
    await box.expectRows([{ id, state: "idle", replyable: true }]);
    expect(await claude.server.tmux("capture-pane", "-p", "-t", "main")).toContain("Make it again");
    expect((await box.snapshot()).ended).toHaveLength(1);
    expect(await dunst.history()).toEqual([[expect.stringMatching(/^Died: /), expect.stringContaining("Claude Code")]]);
  });
});

import { join } from "node:path";
import { describeWith } from "../support/needs";
import { BECKON, eventually, sandbox, sleep, write } from "../support/sandbox";
import { terminal } from "../support/tmux";
import { agentProgram } from "./agent";
import { prepareClaude } from "./claude";
import { codex } from "./codex";

describeWith(["tmux"], "starting the real Claude Code in a tmux window", () => {
  test("at its trust dialog it is Unconfirmed and then waits, a jump lands there, and its own row then takes over", async () => {
    const box = sandbox();
    await prepareClaude(box, []);
    await box.serve();
    const folder = join(box.home, "untrusted");
    write(join(folder, "README.md"), "");
    const { server, shows, pane } = await terminal(box, [BECKON, "new", "claude", folder, "--background"]);
    const client = await server.attach("main");
    await shows("Started in the background, in the tmux window untrusted.");

    const target = ["-t", "main:untrusted"];
    const expectScreen = (text) =>
      eventually(async () => expect(await server.tmux("capture-pane", "-p", ...target)).toMatch(text), 40_000);
    await expectScreen(/trust this folder/i);
    const [{ id }] = await box.expectRows([{ agent: "claude", state: "stale", reason: "unreported", cwd: folder }]);
    await box.expectRows([{ id, state: "waiting", reason: "other" }]);
    expect(await client.view()).toBe(`main ${pane.id}`);
    await box.ask("focus", { session: id });
    expect(await client.view()).toBe(`main ${await server.tmux("list-panes", ...target, "-F", "#D")}`);

    // The dialog opens on No in some versions, and on Yes in others.
    await eventually(async () => {
      const screen = await server.tmux("capture-pane", "-p", ...target);
      if (/❯.*No, /.test(screen)) await server.tmux("send-keys", ...target, "Down");
      expect(screen).toMatch(/❯.*Yes, /);
    });
    await server.tmux("send-keys", ...target, "Enter");
    await box.expectRows([{ id: expect.stringMatching(/^claude:/), state: "idle", reason: "ready" }]);
    expect((await box.snapshot()).ended).toEqual([]);
  });
});

describeWith(["tmux"], "starting the real Codex in a tmux window", () => {
  test("of two in one folder on one daemon, only the one with no prompt stays Unconfirmed", async () => {
    const { box, startInTmux, asking } = await codex();
    const { pane } = await startInTmux();
    box.standIn("codex", `exec env -u NODE_OPTIONS ${agentProgram("codex")} "$@"`);
    const params = { agent: "codex", folder: join(box.home, "shop"), background: true, from: pane.pid };
    await box.ask("new", params);
    const [silent] = await box.expectRows([{ agent: "codex", reason: "unreported" }]);
    await box.ask("new", { ...params, prompt: "Run touch x" });
    await asking("touch x");
    // Long enough for the second to be listed too, if its thread were not recognised.
    await sleep(4500);
    await box.expectRows([{ state: "waiting" }, { id: silent.id }]);
  }, 180_000);
});

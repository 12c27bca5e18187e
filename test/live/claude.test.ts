import { DUNST, startDunst } from "../support/desktop";
import { describeWith } from "../support/needs";
import { end, eventually, sandbox, sleep } from "../support/sandbox";
import { terminal } from "../support/tmux";
import { startClaude } from "./claude";

const RUN_NODE = { tool: "Bash", input: { command: 'node -e "setTimeout(Date, 4000)"' } };

describeWith([...DUNST, "tmux", "script"], "the real Claude Code", () => {
  test("prompt, dialog, Waiting, alert, jump to its tmux pane, Esc, Idle", async () => {
    const box = sandbox({ config: {} });
    const dunst = await startDunst(box);
    await box.serve();
    const claude = await startClaude(box, [RUN_NODE], { open: terminal });
    await claude.server.pane(["new-session", "-s", "elsewhere"]);
    const client = await claude.server.attach("elsewhere");
    await box.expectRows([{ state: "idle", reason: "ready" }]);

    await claude.prompt("Run the script");
    await box.expectRows([{ state: "running" }]);
    await claude.shows("Do you want to proceed?");
    const summary = `Bash: ${RUN_NODE.input.command}`;
    await box.expectRows([{ state: "waiting", reason: "permission", requests: [{ summary }] }]);
    await dunst.expectDisplayed(1);

    await dunst.click();
    await eventually(async () => expect(await client.view()).toBe(`main ${claude.pane.id}`));

    await claude.press("Escape");
    await box.expectRows([{ state: "idle", reason: "interrupted", unseen: false, requests: [] }]);
    await dunst.expectDisplayed(0);
    expect(await dunst.history()).toEqual([["Needs permission: shop", expect.stringContaining(`\n${summary}`)]]);
  });

  test("a wait outlasts a crash of the companion, and a Yes in the terminal ends it at once", async () => {
    const box = sandbox();
    const companion = await box.serve();
    const claude = await startClaude(box, [RUN_NODE, { text: "It ran." }]);
    await box.expectRows([{ reason: "ready" }]);
    await claude.prompt("Run the script");
    await claude.shows("Do you want to proceed?");
    await sleep(1000);
    const [{ since }] = await box.expectRows([{ state: "waiting" }]);

    await end(companion);
    await box.serve();
    expect(await box.rows()).toMatchObject([{ state: "waiting", since }]);

    await claude.press("Enter");
    await box.expectRows([{ state: "running" }]);
    expect(await claude.text()).not.toContain("It ran.");
    await box.expectRows([{ state: "idle", reason: "finished", unseen: true, reply: "It ran." }]);
    expect(await claude.text()).not.toMatch(/hook (failed|error)/i);
  });
});

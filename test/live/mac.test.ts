import { standInWithInput } from "../support/banners";
import { describeWith } from "../support/needs";
import { load, open, propsOf, sections } from "../support/raycast";
import { showHUD } from "../support/raycast-api";
import { eventually, pretendMac, sandbox } from "../support/sandbox";
import { terminal } from "../support/tmux";
import { prepareClaude } from "./claude";

const COMMAND = "touch marker";

describeWith(["tmux", "lsof"], "the main job, on the macOS paths", () => {
  test("Claude Code blocks, the menu bar counts it, the list shows it, and the hotkey lands on its tmux pane", async () => {
    const box = sandbox({ config: {} });
    pretendMac(box);
    const { start } = await prepareClaude(box, [{ tool: "Bash", input: { command: COMMAND } }]);
    const notifier = standInWithInput(box, "terminal-notifier");
    await box.serve();
    const claude = await start({ open: terminal });
    await claude.server.pane(["new-session", "-s", "elsewhere"]);
    const client = await claude.server.attach("elsewhere");
    const count = async () => (await open("agent-status", box, { launchType: "background" })).frames[0].props.title;
    const [{ id }] = await box.expectRows([{ reason: "ready" }]);
    expect(await count()).toBe("0");

    await claude.prompt("Make the marker");
    await claude.shows("Do you want to proceed?");
    await eventually(async () => expect(await count()).toBe("1"));
    await eventually(() => expect(notifier()[0].input).toContain(`Bash: ${COMMAND}`));
    const list = await open("show-waiting-agents", box);
    // Claude Code has the scripted API name the session.
    await eventually(() => expect(sections(list.root, "List")).toEqual([["Waiting", "A scripted task"]]));
    await eventually(() => expect(propsOf(list.root, "List.Item.Detail")[0].markdown).toContain(`shell\n${COMMAND}\n`));

    await load("jump-to-waiting-agent", box)();
    expect(await client.view()).toBe(`main ${claude.pane.id}`);
    expect(showHUD.mock.calls).toEqual([[expect.stringMatching(/^Jumped to A scripted task: tmux pane main:0\.0/)]]);

    await claude.press("Escape");
    await eventually(async () => expect([await count(), notifier().at(-1).args]).toEqual(["0", ["-remove", id]]));
  });
});

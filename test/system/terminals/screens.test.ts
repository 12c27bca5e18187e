import { utimesSync, writeFileSync } from "node:fs";
import { shellCommand } from "../../../shared/text";
import { FORM_CUE } from "../../../companion/agents/codex/forms";
import { CUE } from "../../../companion/agents/gemini/dialogs";
import { createScreenReader } from "../../../companion/terminals/screens";
import { describeWith } from "../../support/needs";
import { eventually, onCleanup, sandbox } from "../../support/sandbox";
import { tmuxServer } from "../../support/tmux";

describeWith(["tmux"], "reading panes", () => {
  test.each([
    [CUE, "│ ● 1. Keep trying", "1. Keep trying"],
    [FORM_CUE, "  Server: lab", "The Server: lab"],
  ])("tmux finds the cue %s while it lists the titles", async (cue, dialog, reply) => {
    const server = tmuxServer(sandbox());
    const show = (line) =>
      server.pane(["new-session"], `${shellCommand("printf", "\\033]2;Title\\007\\n%s", line)}; exec sleep 600`);
    const panes = [await show(dialog), await show(reply)];
    const env = { TMUX: `${server.socket},${await server.tmux("display", "-p", "#{pid}")},0`, PATH: process.env.PATH };
    const readScreens = createScreenReader(cue);

    await eventually(async () => {
      const screens = await readScreens(panes.map(({ pid }) => ({ process: { pid }, env })));
      const [asking, replying] = panes.map(({ pid }) => screens.get(pid));
      expect([await asking.text(), await replying.text()].map((text) => text.trim())).toEqual([dialog.trim(), reply]);
      expect([asking, replying]).toMatchObject([
        { title: "Title", cueLine: 2 },
        { title: "Title", cueLine: undefined },
      ]);
    });
  });

  test("at rest tmux is asked again only once something has been written to a pane", async () => {
    const server = tmuxServer(sandbox());
    const pane = await server.pane(["new-session"], "printf '\\033]2;Before\\007'; exec sleep 600");
    const [serverPid, tty] = (await server.tmux("display", "-p", "#{pid} #{pane_tty}")).split(" ");
    const env = { TMUX: `${server.socket},${serverPid},0`, PATH: process.env.PATH };
    const readScreens = createScreenReader();
    const read = async () => (await readScreens([{ process: { pid: pane.pid }, env }])).get(pane.pid);
    await eventually(async () => expect((await read()).title).toBe("Before"));

    utimesSync(tty, 0, 0);
    const [first, start] = [await read(), Date.now()];
    const now = jest.spyOn(Date, "now").mockReturnValue(start + 20_000);
    onCleanup(() => now.mockRestore());
    expect(await read()).toBe(first);

    writeFileSync(tty, "\x1b]2;After\x07");
    await eventually(async () => expect(await server.tmux("display", "-p", "#{pane_title}")).toBe("After"));
    now.mockReturnValue(start + 40_000);
    expect((await read()).title).toBe("After");
  });
});

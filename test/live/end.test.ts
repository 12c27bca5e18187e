import { describeWith } from "../support/needs";
import { eventually, sandbox } from "../support/sandbox";
import { terminal } from "../support/tmux";
import { startClaude } from "./claude";
import { codex } from "./codex";

async function expectEnd(box, screen, text) {
  await screen.prompt(text);
  await screen.shows("Done.", 60_000);
  const [{ id, resumeCommand }] = await box.expectRows([{ reason: "finished", endable: true }]);
  // It is refused for as long as Beckon is unsure which terminal shows the session.
  await eventually(() => box.ask("end", { session: id }));
  await screen.shows(/exit \d+/);

  const modes = "#{alternate_on} #{cursor_flag} #{mouse_any_flag}";
  await eventually(async () =>
    expect(await screen.server.tmux("display", "-p", "-t", screen.pane.id, modes)).toBe("0 1 0"),
  );
  await screen.press("-l", "it echoes");
  await screen.shows("it echoes");
  expect(await box.snapshot()).toMatchObject({ sessions: [], ended: [{ id, how: "exited", resumeCommand }] });
}

describeWith(["tmux"], "ending a real agent leaves its terminal usable, and its session resumable", () => {
  test("Claude Code", async () => {
    const box = sandbox();
    await box.serve();
    await expectEnd(box, await startClaude(box, [{ text: "Done." }], { open: terminal }), "Hello");
  });

  test("Codex, under its launcher and on its daemon", async () => {
    const { box, start } = await codex();
    await expectEnd(box, await start({ open: terminal }), "Hello");
  }, 120_000);
});

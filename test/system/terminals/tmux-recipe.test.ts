import { join } from "node:path";
import { writeLauncher } from "../../support/launcher";
import { describeWith } from "../../support/needs";
import { end, eventually, read, ROOT, sandbox, write } from "../../support/sandbox";
import { terminal, tmuxServer } from "../../support/tmux";

const RECIPE = /```tmux\n([^]*?)```/.exec(read(join(ROOT, "docs/integrations.md")))[1];

describeWith(["tmux"], "the recipe in docs/integrations.md", () => {
  test("jumps, goes back and counts, and never covers the pane", async () => {
    expect(RECIPE.trim().split("\n")).toHaveLength(3);
    const box = sandbox();
    writeLauncher(box);
    const server = tmuxServer(box);
    const work = await server.pane(["new-session", "-s", "work"]);
    const pane = await server.pane(["new-session", "-s", "agents"]);
    box.agent("a", { pid: pane.pid }).status("waiting");
    const companion = await box.serve();
    await box.agent("b").hook("Stop");
    await box.expectRows([{ state: "waiting" }, { unseen: true }]);

    write(join(box.root, "tmux.conf"), RECIPE);
    await server.tmux("source-file", join(box.root, "tmux.conf"));
    // A message then stays until the next key.
    await server.tmux("set", "-g", "display-time", "0");
    const screen = await terminal(box, ["env", "-u", "TMUX", ...server.attachCommand("work")]);
    const expectOn = ({ id }) =>
      eventually(async () => expect(await server.tmux("list-clients", "-F", "#{pane_id}")).toBe(id));
    await screen.shows("Agents: 1 (1) ");

    await screen.press("C-b", "a");
    await expectOn(pane);
    await screen.press("C-b", "A");
    await expectOn(work);
    await screen.press("C-b", "A");
    await screen.shows("Beckon could not jump back.");

    await end(companion);
    await screen.press("C-b", "a");
    await screen.shows("Beckon could not jump. Run beckon next to see why.");
    await screen.press("Space");
    await server.tmux("set", "-g", "status-interval", "1");
    await screen.shows("Agents: ? ");
    expect(await server.tmux("list-panes", "-a", "-F", "#{pane_in_mode}")).toBe("0\n0");
  });
});

test("`--quiet` leaves standard output empty and keeps the exit status, and `count` starts no companion", async () => {
  const box = sandbox();
  expect(await box.beckon("count")).toMatchObject({ code: 3, stdout: "?\n" });
  await expect(box.snapshot()).rejects.toThrow("not running");
  await box.serve();
  expect(await box.beckon("next", "--quiet")).toMatchObject({ code: 0, stdout: "", stderr: "" });

  box.agent("a").status("waiting");
  await box.expectRows([{}]);
  expect(await box.beckon("count")).toMatchObject({ code: 0, stdout: "1\n" });
  for (const args of [["next"], ["back"], ["focus", "a"]]) {
    const stderr = expect.stringMatching(/^Could not /);
    expect(await box.beckon(...args, "--quiet")).toMatchObject({ code: 1, stdout: "", stderr });
  }
});

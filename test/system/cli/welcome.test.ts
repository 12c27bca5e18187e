import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { findOnPath } from "../../../companion/system/run";
import { DUNST, startDunst } from "../../support/desktop";
import { describeWith } from "../../support/needs";
import { BECKON, sandbox } from "../../support/sandbox";
import { terminal } from "../../support/tmux";

test("with no terminal, the first run lists once, changes no agent's files and leaves nothing running", async () => {
  const box = sandbox();
  box.agent("a").status("waiting");
  const { code, stdout, stderr } = await box.beckon("welcome");
  expect([code, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(/^1 waiting\n[^]*no agent was connected/);
  expect(readdirSync(join(box.home, ".claude"))).toEqual(["sessions"]);
  expect((await box.beckon("list")).code).toBe(3);
});

describeWith(["tmux"], "the first run on a terminal", () => {
  test("sets up, and shows the live list", async () => {
    const box = sandbox();
    box.agent("a").status("waiting");
    const screen = await terminal(box, [BECKON, "welcome"]);
    const answers = {
      "Go ahead?": "y",
      "~/.claude/skills?": "y",
      "on your PATH?": "y",
      "Try a test wait now": "n",
      "Show the live list?": "y",
    };
    for (const [question, answer] of Object.entries(answers)) {
      await screen.shows(question);
      await screen.press(answer, "Enter");
    }
    await screen.shows(/^1 waiting/);
  });

  test("leaves out an agent that is declined, and does not ask about its extra", async () => {
    const box = sandbox();
    const folder = join(box.home, ".config/opencode");
    mkdirSync(folder, { recursive: true });
    const screen = await terminal(box, [BECKON, "setup", "--no-service"]);
    const answers = { "Go ahead?": "y", "opencode/plugins?": "n", "on your PATH?": "n" };
    for (const [question, answer] of Object.entries(answers)) {
      await screen.shows(question);
      await screen.press(answer, "Enter");
    }
    await screen.shows("~/.config/opencode was left out");
    expect(readdirSync(folder)).toEqual([]);
  });
});

describeWith(DUNST, "the first run with no agent", () => {
  test("plays the demo with real alerts, and leaves nothing behind", async () => {
    const box = sandbox({ config: null });
    const dunst = await startDunst(box);
    const TMPDIR = join(box.root, "tmp");
    mkdirSync(TMPDIR);
    // A PATH with no agent on it.
    for (const name of ["node", "curl", "cat"]) symlinkSync(findOnPath(name), join(box.bin, name));
    const { code, stdout } = await box.exec(BECKON, ["welcome"], { env: { TMPDIR, PATH: box.bin } });

    expect(code).toBe(0);
    expect(stdout).toMatch(/^No agent is installed[^]*the sessions are scripted/);
    expect(stdout.match(/^\d waiting.*/gm)).toEqual(["0 waiting", "1 waiting", "0 waiting", "0 waiting, 1 unseen"]);
    await dunst.expectDisplayed(0);
    expect((await dunst.history()).map(([title]) => title)).toEqual(["Needs permission: shop", "Finished: docs"]);
    expect([readdirSync(TMPDIR), readdirSync(box.home).filter((name) => name === ".beckon")]).toEqual([[], []]);
  });
});

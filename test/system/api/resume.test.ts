import { cpSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "../../../companion/system/run";
import { shellCommand } from "../../../shared/text";
import { filesHolding } from "../../support/files";
import { describeOnLinux, testWith } from "../../support/needs";
import { end, eventually, read, sandbox, write, writeProfile } from "../../support/sandbox";
import { tmuxServer } from "../../support/tmux";

/** A session in a terminal of its own that has run with these words around `claude`, and has ended. */
async function endedSession({ before = "", after = "", terminal = "script" } = {}) {
  const box = sandbox();
  const cwd = join(box.home, "shop");
  mkdirSync(cwd);
  const openers = ["x-terminal-emulator", "kitty"].map((name) => box.standIn(name));
  const companion = await box.serve();
  const [program, claude, pidFile] = [terminal, "claude", "pid"].map((name) => join(box.root, name));
  cpSync(findProgram("script"), program);
  write(claude, `require("fs").writeFileSync("${pidFile}", String(process.pid)); setTimeout(Date, 6e5)`);
  box.background(program, ["-qc", `${before} exec ${shellCommand(process.execPath, claude)} ${after}`, "/dev/null"], {
    stdio: "pipe",
  });
  const agent = box.agent("a", { pid: await eventually(() => Number(read(pidFile).match(/\d+/)[0])) });
  await agent.hook("UserPromptSubmit", { prompt: "Go" });
  await eventually(() => expect(filesHolding(box.paths.home, '"withheld"')).not.toEqual([]));
  if (terminal !== "script")
    await eventually(() => expect(filesHolding(box.paths.home, '"usualTerminal"')).not.toEqual([]));
  await agent.hook("SessionEnd");
  await end(companion, "SIGTERM");
  await box.serve();
  const opened = () => openers.map((calls) => calls().map((args) => args.at(-1)));
  return { box, cwd, opened, open: () => box.ask("open", { session: agent.id }) };
}

// The options of `script`, and the terminals, are those of Linux.
describeOnLinux(["script"], "resuming, after a restart", () => {
  test("keeps the session's settings, and is refused while they or its folder are gone", async () => {
    const { cwd, open, opened } = await endedSession({ after: "--settings gate.json" });
    await expect(open()).rejects.toThrow("It ran with ~/shop/gate.json, which is not there.");
    rmSync(cwd, { recursive: true });
    await expect(open()).rejects.toThrow("Its folder, ~/shop, is gone.");
    write(join(cwd, "gate.json"), {});
    await open();
    expect(opened()).toEqual([[`cd ${shellCommand(cwd)} && claude --resume a --settings gate.json`], []]);
  });

  test("is refused unless a new terminal has the same key, which is never saved", async () => {
    const { box, open, opened } = await endedSession({ before: "ANTHROPIC_API_KEY=quokka" });
    writeProfile(box, "export ANTHROPIC_API_KEY=another");
    await expect(open()).rejects.toMatchObject({
      message: "It ran with a value of ANTHROPIC_API_KEY that a new terminal would not have.",
      remedy: expect.stringContaining("claude --resume a"),
    });
    expect([opened().flat(), filesHolding(box.paths.home, "quokka")]).toEqual([[], []]);
    writeProfile(box, "export ANTHROPIC_API_KEY=quokka");
    await open();
    expect(opened().flat()).toHaveLength(1);
  });

  testWith(["tmux"], "is refused if only the companion has the key, and the window would open in tmux", async () => {
    const { box } = await endedSession({ before: "ANTHROPIC_API_KEY=quokka" });
    const server = tmuxServer(box);
    const { pid } = await server.pane(["new-session", "-s", "work"]);
    await server.attach("work");
    await box.beckon("stop");
    box.env.ANTHROPIC_API_KEY = "quokka";
    await box.serve();
    await expect(box.ask("open", { session: "claude:a", from: pid })).rejects.toThrow("a value of ANTHROPIC_API_KEY");
  });

  test("is refused if an option's value was not saved", async () => {
    const { open } = await endedSession({ after: "--append-system-prompt Hush" });
    await expect(open()).rejects.toThrow("It ran with --append-system-prompt, whose value Beckon does not save.");
  });

  test("opens the terminal that the session was in", async () => {
    const { open, opened } = await endedSession({ terminal: "kitty" });
    await open();
    expect(opened()).toEqual([[], [expect.stringContaining("claude --resume a")]]);
  });
});

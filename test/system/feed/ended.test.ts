import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { BANNERS, hearBanners, standInWithInput } from "../../support/banners";
import { filesHolding } from "../../support/files";
import { describeWith, testWith } from "../../support/needs";
import { end, eventually, pretendMac, sandbox } from "../../support/sandbox";
import { tmuxServer } from "../../support/tmux";

const endings = async (box) => Object.fromEntries((await box.snapshot()).ended.map(({ id, how }) => [id, how]));

test("a process that vanishes has died, unless it was leaving or no companion ran, and a restart keeps that", async () => {
  const box = sandbox();
  const companion = await box.serve();
  const [killed, leaving, unwatched] = ["killed", "leaving", "unwatched"].map((name) => box.agent(name));
  for (const agent of [killed, leaving, unwatched]) agent.status("busy", { name: "A secret title" });
  await box.expectRows([{}, {}, {}]);
  rmSync(leaving.pidFile);
  await eventually(async () =>
    expect((await box.ask("explain", { session: leaving.id })).evidence.at(-1).said).toBe("witness lost"),
  );
  for (const { child } of [killed, leaving]) await end(child);
  await box.expectRows([{}]);
  expect((await box.beckon("list")).stdout).toMatch(
    /^Ended .* A secret title .* Died in the middle of a turn +killed$/m,
  );

  await end(companion);
  await end(unwatched.child);
  await box.serve();
  expect(await endings(box)).toEqual({ [killed.id]: "died", [leaving.id]: "exited", [unwatched.id]: "exited" });
  expect(filesHolding(box.paths.home, "secret")).toEqual([]);
});

test("a session that exits in good order while the companion is stalled has not died", async () => {
  const box = sandbox();
  const companion = await box.serve();
  const agent = box.agent("a");
  agent.status("busy");
  await box.expectRows([{ state: "running" }]);
  companion.kill("SIGSTOP");
  // The script waits for as long as the stall lasts, and then gives up.
  await agent.hook("SessionEnd");
  await end(agent.child);
  companion.kill("SIGCONT");
  await box.expectRows([]);
  expect(await endings(box)).toEqual({ [agent.id]: "exited" });
});

testWith(BANNERS, "many sessions that die together raise one alert", async () => {
  const box = sandbox({ config: { alerts: { sound: false } } });
  const notified = await hearBanners(box);
  const companion = await box.serve();
  const agents = [..."abcde"].map((name) => box.agent(name));
  for (const agent of agents) agent.status("busy");
  await box.expectRows(agents.map(() => ({ state: "running" })));
  companion.kill("SIGSTOP");
  for (const { child } of agents) await end(child);
  companion.kill("SIGCONT");
  await eventually(() => expect(notified()).toEqual([expect.stringContaining("Died: 5 sessions")]));
});

test("a click on a death's banner resumes the session, and withdraws the banner", async () => {
  const box = sandbox({ config: { alerts: { sound: false } } });
  pretendMac(box);
  const notices = standInWithInput(box, "terminal-notifier");
  const scripts = box.standIn("osascript");
  mkdirSync(join(box.home, "shop"));
  await box.serve();
  const agent = box.agent("a");
  agent.status("busy");
  await box.expectRows([{ state: "running" }]);
  await end(agent.child);
  await eventually(() => expect(notices().at(-1).args).toContain('"Died: shop"'));
  const { args } = notices().at(-1);
  await box.exec("/bin/sh", ["-c", JSON.parse(args[args.indexOf("-execute") + 1])]);
  expect(scripts().flat().join()).toContain("claude --resume a");
  await eventually(() => expect(notices().at(-1).args[0]).toBe("-remove"));
});

describeWith(["tmux"], "an agent that does not announce its exit", () => {
  test("has exited if its pane was closed, and has died if the pane is still there", async () => {
    const box = sandbox();
    await box.serve();
    const server = tmuxServer(box);
    // A Node program that runs the hook, and stays. Its pane outlives it.
    const agent = (id) =>
      `node -e 'child_process.spawnSync("sh", ["${box.root}/hook", "gemini", "BeforeAgent"], { input: JSON.stringify({ session_id: "${id}" }) }); setTimeout(Date, 6e5)'; sleep 600`;
    const closed = await server.pane(["new-session"], agent("closed"));
    await server.pane(["new-session"], agent("killed"));
    await box.expectRows([{ state: "running" }, { state: "running" }]);
    const { pid } = await box.ask("explain", { session: "killed" });
    expect((await box.beckon("list")).code).toBe(0);
    await server.tmux("kill-pane", "-t", closed.id);
    await server.pane(["new-session"]);
    process.kill(pid, "SIGKILL");
    await eventually(async () =>
      expect(await endings(box)).toEqual({ "gemini:closed": "exited", "gemini:killed": "died" }),
    );
  });
});

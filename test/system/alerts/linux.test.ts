import { peekState } from "../../../companion/config/state-file";
import { DUNST, startBus, startDunst } from "../../support/desktop";
import { describeWith } from "../../support/needs";
import { BASH, end, eventually, sandbox, sleep } from "../../support/sandbox";
import { tmuxServer } from "../../support/tmux";

const ASKS = ["Needs permission: shop", "Claude Code\nBash: npm test"];
/** Longer than an alert takes to settle. */
const QUIET_MS = 1200;

async function desktop() {
  const box = sandbox({ config: { alerts: { sound: false, graceSeconds: 0.5 } } });
  const dunst = await startDunst(box);
  return { box, dunst, companion: await box.serve() };
}

describeWith([...DUNST, "tmux"], "banners in dunst", () => {
  test("one appears for a wait, and is withdrawn when the wait ends", async () => {
    const { box, dunst } = await desktop();
    const agent = box.agent("a");
    await agent.hook("PermissionRequest", BASH);
    await dunst.expectDisplayed(1);
    await agent.hook("Notification", { notification_type: "permission_prompt" });
    await agent.hook("Interrupt");
    await dunst.expectDisplayed(0);
    await agent.hook("Notification", { notification_type: "idle_prompt" });
    await sleep(QUIET_MS);
    expect(await dunst.history()).toEqual([ASKS]);
  });

  test("a session has one at a time, and its text stays text", async () => {
    const { box, dunst } = await desktop();
    const agent = box.agent("a");
    await agent.hook("UserPromptSubmit", { prompt: "--version $(id)" });
    await agent.hook("PermissionRequest", { tool_name: "Bash", tool_input: { command: "printf '\\n' <b> && `id`" } });
    await dunst.expectDisplayed(1);
    await agent.hook("StopFailure", { last_assistant_message: "Rate limited" });
    await sleep(QUIET_MS);
    await dunst.expectDisplayed(1);
    expect(await dunst.history()).toEqual([
      ["Needs permission: shop", "Claude Code\n--version $(id)\nBash: printf '\\n' &lt;b&gt; &amp;&amp; `id`"],
      ["Failed: shop", "Claude Code\n--version $(id)\nRate limited"],
    ]);
  });

  test("after kill -9 of the companion none is repeated, one still jumps, and none is left behind", async () => {
    const { box, dunst, companion } = await desktop();
    const server = tmuxServer(box);
    await server.pane(["new-session", "-s", "main"]);
    const pane = await server.pane(["new-window"]);
    const client = await server.attach("main");
    const agents = [
      box.agent("clicked", { pid: pane.pid }),
      box.agent("answered meanwhile"),
      box.agent("answered later"),
    ];
    for (const [index, agent] of agents.entries()) {
      agent.status("waiting");
      await dunst.expectDisplayed(index + 1);
    }

    await end(companion);
    agents[1].status("busy");
    await box.serve();
    await dunst.expectDisplayed(2);
    agents[2].status("busy");
    await dunst.expectDisplayed(1);
    await dunst.click();
    await eventually(async () => expect(await client.view()).toBe(`main ${pane.id}`));
    await dunst.expectDisplayed(0);
    expect(await dunst.history()).toHaveLength(3);
  });

  test("a burst is one banner, which kill -9 neither repeats nor leaves behind", async () => {
    const { box, dunst, companion } = await desktop();
    const agents = [..."abcdefgh"].map((id) => box.agent(id));
    await box.ask("pause", { seconds: 600 });
    for (const agent of agents) agent.status("waiting");
    await box.expectRows(agents.map(() => ({ state: "waiting" })));
    await sleep(QUIET_MS);
    await box.ask("pause", { seconds: 0 });
    await dunst.expectDisplayed(1);
    await sleep(QUIET_MS);

    await end(companion);
    await box.serve();
    for (const agent of agents.slice(1)) agent.status("busy");
    await sleep(QUIET_MS);
    await dunst.expectDisplayed(1);
    agents[0].status("busy");
    await dunst.expectDisplayed(0);
    expect(await dunst.history()).toEqual([["8 alerts", "8 began to wait"]]);
  });

  test("stopping withdraws them, and starting again does not repeat them", async () => {
    const { box, dunst } = await desktop();
    await box.agent("a").hook("PermissionRequest", BASH);
    await dunst.expectDisplayed(1);
    await box.beckon("stop");
    await dunst.expectDisplayed(0);
    await box.serve();
    await sleep(QUIET_MS);
    expect(await dunst.history()).toEqual([ASKS]);
  });

  test.each([[["stop"]], [["uninstall", "--yes", "--purge"]]])("after a crash, %j withdraws them", async (command) => {
    const { box, dunst, companion } = await desktop();
    await box.agent("a").hook("PermissionRequest", BASH);
    await dunst.expectDisplayed(1);
    await sleep(QUIET_MS);
    await end(companion);
    await box.beckon(...command);
    await dunst.expectDisplayed(0);
  });

  test("muting, marking as seen and the end of the session each withdraw one", async () => {
    const { box, dunst } = await desktop();
    const [muted, seen, ended] = ["a", "b", "c"].map((id) => box.agent(id));
    await muted.hook("PermissionRequest", BASH);
    await seen.hook("Stop");
    await ended.hook("PermissionRequest", BASH);
    await dunst.expectDisplayed(3);
    await box.ask("mute", { session: muted.id });
    await box.ask("markSeen", { session: seen.id });
    await ended.hook("SessionEnd");
    await dunst.expectDisplayed(0);
  });

  test("a click that cannot jump says why", async () => {
    const { box, dunst } = await desktop();
    box.agent("a").status("waiting", { kind: "bg", jobId: "job1" });
    await dunst.expectDisplayed(1);
    await dunst.click();
    await sleep(QUIET_MS);
    await eventually(async () =>
      expect((await dunst.history())[1]).toEqual([
        "Beckon",
        "Could not reach shop: it has no terminal. Run: claude attach job1",
      ]),
    );
  });

  test("the test alert comes from the installed app", async () => {
    const { box, dunst } = await desktop();
    await box.beckon("setup", "--yes");
    expect((await box.beckon("doctor", "--test-alert")).stdout).toContain("✓ A test alert was sent.");
    expect(await dunst.history()).toEqual([["Beckon", "This is a test alert. Notifications work."]]);
  });

  test("no program has a banner's text among its arguments", async () => {
    const { box, dunst } = await desktop();
    const word = crypto.randomUUID();
    const agent = box.agent("a");
    await agent.hook("UserPromptSubmit", { prompt: word });
    await agent.hook("PermissionRequest", { tool_name: "Bash", tool_input: { command: word } });
    await dunst.expectDisplayed(1);
    expect((await box.exec("ps", ["-eww", "-o", "args"])).stdout).not.toContain(word);
    expect((await dunst.history()).join()).toContain(`${word}\nBash: ${word}`);
  });

  test("they appear again once the session bus has restarted", async () => {
    const box = sandbox({ config: { alerts: { sound: false, graceSeconds: 0.5 } } });
    const first = await startDunst(box);
    await box.serve();
    box.agent("a").status("waiting");
    await first.expectDisplayed(1);
    await end(box.bus, "SIGTERM");
    const second = await startDunst(box);
    box.agent("b").status("waiting");
    await second.expectDisplayed(1);
  });

  test("one that the user has dismissed does not come back after a crash", async () => {
    const { box, dunst, companion } = await desktop();
    box.agent("a").status("waiting");
    await dunst.expectDisplayed(1);
    await eventually(() => expect(peekState(box.paths.state).alerts["claude:a"].notification).toBeDefined());
    await dunst.history();
    await eventually(() => expect(peekState(box.paths.state).alerts["claude:a"].notification).toBeUndefined());
    await end(companion);
    await box.serve();
    await sleep(QUIET_MS);
    await dunst.expectDisplayed(0);
  });

  test.each([
    ["no bus", () => {}, "the session bus cannot be reached"],
    ["a bus with no service", (box) => startBus(box), "no notification service is running"],
  ])("with %s, doctor and the list say so", async (_, prepare, cause) => {
    const box = sandbox({ config: { alerts: { sound: false, graceSeconds: 0 } } });
    await prepare(box);
    await box.serve();
    box.agent("a").status("waiting");
    await eventually(async () =>
      expect((await box.beckon("list")).stdout).toContain(`Notifications are failing: ${cause}`),
    );
    expect((await box.beckon("doctor")).stdout).toContain(`There are no banners: ${cause}`);
  });

  test("the sound is played, once it has been switched on", async () => {
    const { box, dunst } = await desktop();
    const played = box.standIn("canberra-gtk-play");
    await box.beckon("config", "set", "alerts.sound", "true");
    await box.agent("a").hook("PermissionRequest", BASH);
    await dunst.expectDisplayed(1);
    await eventually(() => expect(played()).toEqual([["--id", "message-new-instant"]]));
  });

  test("a burst makes one sound, the one that was chosen, and the text can be kept out", async () => {
    const alerts = { graceSeconds: 0, showText: false, burstSeconds: 60 };
    const box = sandbox({ config: { alerts, sounds: { waiting: "bell", finished: "none" } } });
    const [dunst, played] = [await startDunst(box), box.standIn("canberra-gtk-play")];
    await box.serve();
    await box.agent("done").hook("Stop", { last_assistant_message: "SECRET" });
    await dunst.expectDisplayed(1);
    for (const agent of ["a", "b"].map((id) => box.agent(id))) {
      await agent.hook("UserPromptSubmit", { prompt: "SECRET" });
      await agent.hook("PermissionRequest", BASH);
    }
    await dunst.expectDisplayed(3);
    await sleep(QUIET_MS);
    expect(played()).toEqual([["--id", "bell"]]);
    const asks = ["Needs permission: shop", "Claude Code\nNeeds permission"];
    expect(await dunst.history()).toEqual([["Finished: shop", "Claude Code\nFinished"], asks, asks]);
  });

  test("a pause outlasts a restart, and its end brings the alert", async () => {
    const { box, dunst, companion } = await desktop();
    expect((await box.beckon("pause", "2h")).stdout).toMatch(/^Alerts are paused for (2h 0m|1h 59m)/);
    await end(companion);
    await box.serve();
    await box.agent("a").hook("PermissionRequest", BASH);
    await sleep(QUIET_MS);
    await dunst.expectDisplayed(0);
    expect((await box.beckon("list")).stdout).toMatch(/^1 waiting[^]*Alerts are paused/);
    await box.beckon("resume");
    await dunst.expectDisplayed(1);
  });
});

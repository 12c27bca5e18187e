import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { shellCommand } from "../../../shared/text";
import { describeWith } from "../../support/needs";
import { BASH, end, eventually, read, sandbox, sleep } from "../../support/sandbox";
import { tmuxServer } from "../../support/tmux";

/** The agent is in the second pane of the second window of session "agents", and the user is in "work". */
async function layout() {
  const box = sandbox();
  const server = tmuxServer(box);
  const work = await server.pane(["new-session", "-s", "work"]);
  const first = await server.pane(["new-session", "-s", "agents é"]);
  const neighbour = await server.pane(["new-window", "-t", "agents é:"]);
  const pane = await server.pane(["split-window", "-t", neighbour.id]);
  // The session is known from its pid file alone, and the companion has no locale and next to no PATH.
  const agent = box.agent("a", { pid: pane.pid });
  agent.status("waiting");
  const { PATH } = box.env;
  symlinkSync(process.execPath, join(box.bin, "node"));
  box.env.PATH = box.bin;
  const companion = await box.serve();
  box.env.PATH = PATH;
  return {
    box,
    server,
    work,
    first,
    neighbour,
    pane,
    agent,
    companion,
    jump: () => box.ask("focus", { session: agent.id }),
  };
}

/** Compares the whole outcome, so that a failure shows its reason. */
const expectLanding = (outcome) =>
  expect(outcome).toEqual({ reached: "pane", confirmed: true, reason: expect.stringMatching(/^tmux pane /) });

/** The command that opens a popup returns only when the popup closes. */
const openPopup = (box, { socket }, command) => box.background("tmux", ["-S", socket, "display-popup", "-E", command]);

describeWith(["tmux"], "jumping in tmux", () => {
  test("changes session, window and pane", async () => {
    const { server, pane, jump } = await layout();
    const client = await server.attach("work");
    expect(await jump()).toEqual({
      reached: "pane",
      confirmed: true,
      reason: "tmux pane agents é:1.1; its terminal was not raised",
    });
    expect(await client.view()).toBe(`agents é ${pane.id}`);
  });

  test("moves the client that is on the agent's session, and leaves a more recent one alone", async () => {
    const { server, work, pane, jump } = await layout();
    const onAgents = await server.attach("agents é");
    await sleep(1100);
    const onWork = await server.attach("work");
    expectLanding(await jump());
    expect([await onAgents.view(), await onWork.view()]).toEqual([`agents é ${pane.id}`, `work ${work.id}`]);
  });

  test("with none on that session, moves the client used last", async () => {
    const { server, work, pane, jump } = await layout();
    const older = await server.attach("work");
    await sleep(1100);
    const newer = await server.attach("work");
    expectLanding(await jump());
    expect([await older.view(), await newer.view()]).toEqual([`work ${work.id}`, `agents é ${pane.id}`]);
  });

  test("keeps a client in its own session of a group", async () => {
    const { server, pane, jump } = await layout();
    await server.tmux("new-session", "-d", "-s", "twin", "-t", "agents é");
    const client = await server.attach("twin");
    expectLanding(await jump());
    expect(await client.view()).toBe(`twin ${pane.id}`);
  });

  test.each(["neighbour", "pane"])("with the %s zoomed, ends with the agent's pane zoomed", async (which) => {
    const { server, pane, jump, [which]: zoomed } = await layout();
    const client = await server.attach("work");
    await server.tmux("resize-pane", "-Z", "-t", zoomed.id);
    expectLanding(await jump());
    expect(await client.view()).toBe(`agents é ${pane.id}`);
    expect(await server.tmux("display", "-p", "-t", pane.id, "#{window_zoomed_flag}")).toBe("1");
  });

  test("follows a pane that has moved", async () => {
    const { server, work, pane, jump } = await layout();
    const client = await server.attach("agents é");
    await server.tmux("join-pane", "-d", "-s", pane.id, "-t", work.id);
    expectLanding(await jump());
    expect(await client.view()).toBe(`work ${pane.id}`);
  });

  test("when detached, selects the pane and gives a command that attaches to it", async () => {
    const { box, server, pane, jump } = await layout();
    const { command, ...outcome } = await jump();
    expect(outcome).toEqual({
      reached: "none",
      confirmed: false,
      reason: "no terminal is attached to tmux pane agents é:1.1",
    });
    expect(await server.tmux("display", "-p", "-t", "agents é:", "#{pane_id}")).toBe(pane.id);
    expect(await box.beckon("next")).toMatchObject({ code: 1, stdout: expect.stringContaining(`Run: ${command}`) });

    await tmuxServer(box, "terminal").pane(["new-session"], `unset TMUX; ${command}`);
    await eventually(async () => expect(await server.tmux("list-clients", "-F", "#{pane_id}")).toBe(pane.id));
  });

  test("goes on outwards when the client is itself in tmux", async () => {
    const { box, server, jump } = await layout();
    const outer = tmuxServer(box, "outer");
    await outer.pane(["new-session", "-s", "main"]);
    const holder = await outer.pane(["new-window"], shellCommand(...server.attachCommand("work")));
    await eventually(async () => expect(await server.tmux("list-clients")).not.toBe(""));
    const client = await outer.attach("main");
    expect((await jump()).reason).toMatch(/^tmux pane agents é:1.1 in tmux pane main:1.0/);
    expect(await client.view()).toBe(`main ${holder.id}`);
  });

  test("with a popup open, moves the real client and not the popup's, and confirms nothing until it closes", async () => {
    const { box, server, pane, jump } = await layout();
    const client = await server.attach("work");
    // The popup's client would be the first choice, since it is on the agent's session.
    openPopup(box, server, `unset TMUX; ${shellCommand(...server.attachCommand("agents é"))}`);
    const sessions = async () => (await server.tmux("list-clients", "-F", "#{session_name}")).split("\n");
    await eventually(async () => expect(await sessions()).toEqual(["work", "agents é"]));

    expect(await jump()).toMatchObject({
      reached: "pane",
      confirmed: false,
      reason: "tmux pane agents é:1.1, but a tmux popup is open, and may cover it; its terminal was not raised",
    });
    expect(await client.view()).toBe(`agents é ${pane.id}`);
    await server.tmux(
      "display-popup",
      "-C",
      "-c",
      (await server.tmux("list-clients", "-F", "#{client_name}")).split("\n")[0],
    );
    await eventually(async () => expect(await jump()).toMatchObject({ reached: "pane", confirmed: true }));
  });

  test("does not say of an agent in a popup that its pane is gone", async () => {
    const { box, server } = await layout();
    await server.attach("work");
    const file = join(box.root, "pid");
    openPopup(box, server, `echo $$ > ${file}; exec sleep 600`);
    await eventually(() => expect(read(file)).toMatch(/\d\n/));
    box.agent("b", { pid: parseInt(read(file)) }).status("waiting");
    await box.expectRows([{}, {}]);
    expect(await box.ask("focus", { session: "claude:b" })).toMatchObject({
      reached: "none",
      reason: "it is in a tmux popup, which Beckon cannot select",
    });
  });

  test("trusts the process over a pane variable that names another", async () => {
    const { box, server, first, pane, jump } = await layout();
    await box.agent("a", { pid: pane.pid, env: { TMUX_PANE: first.id } }).hook("PermissionRequest", BASH);
    const client = await server.attach("work");
    expectLanding(await jump());
    expect(await client.view()).toBe(`agents é ${pane.id}`);
  });

  test("with only a hook's variables, works after a crash, but not on another server's pane of that id", async () => {
    const { box, server, first, companion } = await layout();
    const pid = await server.tmux("display", "-p", "#{pid}");
    await box.hook("Stop", { session_id: "b" }, { TMUX: `${server.socket},${pid},0`, TMUX_PANE: first.id });
    await box.hook("Stop", { session_id: "c" }, { TMUX: `${server.socket},1,0`, TMUX_PANE: first.id });
    await box.expectRows([{}, { unseen: true }, { unseen: true }]);
    await end(companion);
    await box.serve();
    const client = await server.attach("work");

    expect(await box.ask("focus", { session: "c" })).toMatchObject({
      reached: "none",
      reason: "its tmux pane is gone",
    });
    expectLanding(await box.ask("focus", { session: "b" }));
    expect(await client.view()).toBe(`agents é ${first.id}`);
    await box.expectRows([{}, { id: "claude:c", unseen: true }, { id: "claude:b", unseen: false }]);
  });

  test("`beckon back` returns to the pane before a round of jumps, and a move by hand starts a new round", async () => {
    const { box, server, work, first, neighbour, jump } = await layout();
    box.agent("b", { pid: first.pid }).status("waiting");
    await box.expectRows([{}, {}]);
    const client = await server.attach("work");
    await box.ask("next");
    await box.ask("next");
    expect(await box.beckon("back")).toMatchObject({ code: 0, stdout: "Jumped back to tmux pane work:0.0\n" });
    expect(await client.view()).toBe(`work ${work.id}`);
    expect(await box.beckon("back")).toMatchObject({
      code: 1,
      stdout: "Could not jump back: there has been no jump to go back from\n",
    });

    expectLanding(await jump());
    await server.tmux("select-pane", "-t", neighbour.id);
    expectLanding(await box.ask("focus", { session: "b" }));
    expect(await box.ask("back")).toEqual({ reached: "pane", confirmed: true, reason: "tmux pane agents é:1.0" });
    expect(await client.view()).toBe(`agents é ${neighbour.id}`);

    expectLanding(await jump());
    await server.tmux("kill-pane", "-t", neighbour.id);
    expect(await box.ask("back")).toMatchObject({ reached: "none", reason: "tmux pane agents é:1.0 is gone" });
  });

  test("`next` passes over the wait that the user is on, unless it is the only one or they use another client", async () => {
    const { box, server, first, pane, agent } = await layout();
    const client = await server.attach("agents é");
    await server.tmux("switch-client", "-t", pane.id);
    expect((await box.ask("next")).session.id).toBe(agent.id);

    const other = box.agent("b", { pid: first.pid });
    other.status("waiting");
    await box.expectRows([{}, {}]);
    await server.tmux("switch-client", "-t", first.id);
    expect((await box.ask("next")).session.id).toBe(agent.id);
    expect(await client.view()).toBe(`agents é ${pane.id}`);

    // tmux dates a client's activity in whole seconds.
    const activity = Number(await server.tmux("list-clients", "-F", "#{client_activity}"));
    await server.tmux("switch-client", "-t", first.id);
    await eventually(() => expect(Date.now() / 1000).toBeGreaterThan(activity + 2));
    await server.attach("work");
    expect((await box.ask("next")).session.id).toBe(other.id);
  });

  test("`beckon next` starts at the longest wait and cycles", async () => {
    const { box, server, first, pane } = await layout();
    box.agent("b", { pid: first.pid }).status("waiting");
    await box.expectRows([{}, {}]);
    const client = await server.attach("work");
    for (const { id } of [pane, first, pane]) {
      expect(await box.beckon("next")).toMatchObject({
        code: 0,
        stdout: expect.stringMatching(/^Jumped to shop: tmux pane/),
      });
      expect(await client.view()).toBe(`agents é ${id}`);
    }
  });
});

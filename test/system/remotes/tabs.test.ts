import { shellCommand } from "../../../shared/text";
import { describeWith } from "../../support/needs";
import { BECKON, eventually, sandbox } from "../../support/sandbox";
import { devbox, SSH_TERMINALS } from "../../support/ssh";
import { tmuxServer } from "../../support/tmux";

describeWith([...SSH_TERMINALS, "tmux"], "ssh inside tmux", () => {
  test("has its pane selected here, and the agent's there, and `back` undoes both", async () => {
    const box = sandbox();
    const far = await devbox(box);
    await far.beckon("setup", "--yes", "--no-service");
    await box.serve();
    await box.exec(BECKON, ["remote", "add", "devbox"], far.withAgent);
    const [here, there] = [tmuxServer(box), tmuxServer(far)];
    const pane = await there.pane(["new-session", "-s", "agents"]);
    const other = await there.pane(["new-session", "-s", "other"]);
    const ssh = ["ssh", "-t", "devbox", shellCommand(...there.attachCommand("other"))];
    const agentSocket = `SSH_AUTH_SOCK=${far.withAgent.env.SSH_AUTH_SOCK}`;
    const tab = await here.pane(["new-session", "-s", "link"], `exec ${shellCommand("env", agentSocket, ...ssh)}`);
    const work = await here.pane(["new-session", "-s", "work"]);
    const client = await here.attach("work");
    const viewThere = () => there.tmux("list-clients", "-F", "#{session_name}");
    await eventually(async () => expect(await viewThere()).toBe("other"));

    far.agent("a", { pid: pane.pid }).status("waiting");
    await box.expectRows([{ state: "waiting" }]);
    expect(await box.ask("next")).toMatchObject({ reached: "pane", confirmed: true });
    expect([await client.view(), await viewThere()]).toEqual([`link ${tab.id}`, "agents"]);

    const second = await there.pane(["new-session", "-s", "second"]);
    far.agent("b", { pid: second.pid }).status("waiting");
    await box.expectRows([{}, {}]);
    await box.ask("next");
    expect(await box.ask("back")).toMatchObject({ reason: "your pane on devbox, then tmux pane work:0.0" });
    expect([await client.view(), await viewThere()]).toEqual([`work ${work.id}`, "other"]);

    // The user goes to the longest wait by hand, so it is passed over.
    await here.tmux("switch-client", "-t", tab.id);
    await there.tmux("switch-client", "-t", pane.id);
    await box.ask("next");
    expect(await viewThere()).toBe("second");

    // A move by hand on the other machine starts a new round here too.
    await there.tmux("switch-client", "-t", other.id);
    await box.ask("next");
    await box.ask("back");
    expect([await client.view(), await viewThere()]).toEqual([`link ${tab.id}`, "other"]);
  });
});

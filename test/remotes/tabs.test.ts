import { shellCommand } from "../../shared/text";
import { describeWith } from "../support/needs";
import { BECKON, eventually, sandbox } from "../support/sandbox";
import { devbox, SSH_TERMINALS } from "../support/ssh";
import { tmuxServer } from "../support/tmux";

describeWith([...SSH_TERMINALS, "tmux"], "ssh inside tmux", () => {
  test("has its pane selected here, and the agent's there", async () => {
    const box = sandbox();
    const far = await devbox(box);
    await far.beckon("setup", "--yes", "--no-service");
    await box.serve();
    await box.exec(BECKON, ["remote", "add", "devbox"], far.withAgent);
    const [here, there] = [tmuxServer(box), tmuxServer(far)];
    const pane = await there.pane(["new-session", "-s", "agents"]);
    await there.pane(["new-session", "-s", "other"]);
    const ssh = ["ssh", "-t", "devbox", shellCommand(...there.attachCommand("other"))];
    const agentSocket = `SSH_AUTH_SOCK=${far.withAgent.env.SSH_AUTH_SOCK}`;
    const tab = await here.pane(["new-session", "-s", "link"], `exec ${shellCommand("env", agentSocket, ...ssh)}`);
    await here.pane(["new-session", "-s", "work"]);
    const client = await here.attach("work");
    const viewThere = () => there.tmux("list-clients", "-F", "#{session_name}");
    await eventually(async () => expect(await viewThere()).toBe("other"));

    far.agent("a", { pid: pane.pid }).status("waiting");
    await box.expectRows([{ state: "waiting" }]);
    expect(await box.ask("next")).toMatchObject({ reached: "pane", confirmed: true });
    expect([await client.view(), await viewThere()]).toEqual([`link ${tab.id}`, "agents"]);
  });
});

import { shellCommand } from "../../../shared/text";
import { describeWith } from "../../support/needs";
import { BECKON, end, read, sandbox, write } from "../../support/sandbox";
import { tmuxServer } from "../../support/tmux";

test("a script's reports make one row, which goes through each state", async () => {
  const box = sandbox();
  await box.serve();
  const report = (state, ...more) => box.beckon("report", state, "--id", "deploy é", "--agent", "ci", ...more);
  expect(await report("running", "--title", "Deploy the shop")).toMatchObject({ code: 0, stdout: "", stderr: "" });
  await box.expectRows([
    { agent: "ci", agentSessionId: "deploy é", state: "running", title: "Deploy the shop", cwd: box.root },
  ]);

  await report("waiting", "--message", "Go live?");
  const asking = await box.expectRows([
    { state: "waiting", title: "Deploy the shop", requests: [{ summary: "Go live?" }] },
  ]);
  await report("waiting", "--message", "Go live?");
  expect(await box.rows()).toEqual(asking);

  for (const reply of ["First", "Second"]) {
    await report("idle", "--message", reply);
    await box.expectRows([{ reason: "finished", unseen: true, reply, requests: [] }]);
  }
  await report("ended");
  await box.expectRows([]);
});

test("with --pid the row is vouched for, and ends with that process", async () => {
  const box = sandbox();
  const companion = await box.serve();
  const job = box.background("sleep", ["600"]);
  await box.beckon("report", "running", "--id", "job", "--pid", `${job.pid}`);
  await end(companion, "SIGTERM");
  await box.serve();
  expect((await box.beckon("explain", "job")).stdout).toContain("own status says that it is working");
  await end(job);
  await box.expectRows([]);
});

test.each([
  ["running", "idle", { state: "idle", reason: "finished", unseen: true }],
  ["running", "waiting", { state: "waiting", requests: [{ kind: "question" }] }],
  ["waiting", "running", { state: "running", requests: [] }],
])("a restart goes by the last report, even if %s was still shown when %s came", async (first, last, row) => {
  const box = sandbox();
  const job = box.background("sleep", ["600"]);
  async function reportAndStop(state) {
    const companion = await box.serve();
    await box.beckon("report", state, "--id", "job", "--pid", `${job.pid}`);
    await box.expectRows([{ state }]);
    await end(companion, "SIGTERM");
    return JSON.parse(read(box.paths.state));
  }
  const [{ shown }] = (await reportAndStop(first)).sessions;
  const saved = await reportAndStop(last);
  write(box.paths.state, { ...saved, sessions: [{ ...saved.sessions[0], shown }] });
  await box.serve();
  await box.expectRows([row]);
});

test.each([
  [["done", "--id", "a"], 2, "Allowed choices are waiting, running, idle, ended"],
  [["idle"], 2, "--id"],
  [["idle", "--id", "a", "--agent", "my tool"], 2, "--agent must be"],
  [["idle", "--id", "a", "--pid", "soon"], 2, "--pid must be"],
  [["idle", "--id", "a", "--agent", "codex"], 1, 'Beckon follows "codex" sessions by itself.'],
])("report %j is refused", async (args, code, words) => {
  const box = sandbox();
  await box.serve();
  expect(await box.beckon("report", ...args)).toMatchObject({ code, stderr: expect.stringContaining(words) });
  expect(await box.rows()).toEqual([]);
});

test("with no companion it exits 3", async () => {
  expect((await sandbox().beckon("report", "idle", "--id", "a")).code).toBe(3);
});

describeWith(["tmux"], "a script in a pane", () => {
  test("can be jumped to after it has exited", async () => {
    const box = sandbox();
    await box.serve();
    const server = tmuxServer(box);
    await server.pane(["new-session", "-s", "home"]);
    const script = `${shellCommand(BECKON)} report idle --id build; :`;
    const pane = await server.pane(
      ["new-session", "-s", "work"],
      `${shellCommand("sh", "-c", script)}; exec sleep 600`,
    );
    const client = await server.attach("home");
    await box.expectRows([{ unseen: true }]);
    expect(await box.ask("next")).toMatchObject({ reached: "pane", confirmed: true });
    expect(await client.view()).toBe(`work ${pane.id}`);
  });
});

import { join } from "node:path";
import { BANNERS, hearBanners } from "../../support/banners";
import { filesHolding } from "../../support/files";
import { testWith } from "../../support/needs";
import { BASH, end, eventually, read, ROOT, sandbox, sleep, write } from "../../support/sandbox";

const essentials = (rows) =>
  rows.map(({ id, state, reason, since, unseen, muted, cwd, requests }) => ({
    id,
    state,
    reason,
    since,
    unseen,
    muted,
    cwd,
    requests: requests.map(({ id }) => id),
  }));

test.each(["SIGTERM", "SIGKILL"])("after %s every live session is back as it was", async (signal) => {
  const box = sandbox();
  const companion = await box.serve();
  const [witnessed, hooksOnly, finished, running, doomed] = ["a", "b", "c", "d", "e"].map((id) => box.agent(id));
  await witnessed.hook("PermissionRequest", BASH);
  witnessed.status("waiting");
  await hooksOnly.hook("PreToolUse", { ...BASH, tool_use_id: "1" });
  await hooksOnly.hook("PermissionRequest", BASH);
  await finished.hook("Stop");
  await running.hook("UserPromptSubmit");
  await doomed.hook("UserPromptSubmit");
  await box.ask("mute", { session: running.id });
  const before = await box.expectRows([
    { state: "waiting" },
    { state: "waiting" },
    { unseen: true },
    { muted: true },
    { id: doomed.id },
  ]);

  await end(companion, signal);
  await end(doomed.child);
  await box.serve();
  const after = await box.rows();
  expect(essentials(after)).toEqual(essentials(before.slice(0, -1)));
  expect(after[0].requests).toMatchObject([{ kind: "permission", summary: "", answerable: false }]);

  await hooksOnly.hook("PostToolUse", { ...BASH, tool_use_id: "1" });
  witnessed.status("busy");
  await box.expectRows([{ state: "idle" }, { state: "running" }, { state: "running" }, { state: "running" }]);
});

test("what happened while the companion was down is taken from the witness, and not guessed at", async () => {
  const box = sandbox();
  const companion = await box.serve();
  const agents = [box.agent("a"), box.agent("b")];
  for (const agent of agents) {
    await agent.hook("PermissionRequest", BASH);
    agent.status("waiting");
  }
  await box.expectRows([{ state: "waiting" }, { state: "waiting" }]);
  await end(companion);
  await sleep(10);
  agents[0].status("waiting", { waitingFor: "input needed" });
  agents[1].status("idle");

  await box.serve();
  expect(await box.rows()).toMatchObject([
    { reason: "question", since: JSON.parse(read(agents[0].pidFile)).statusUpdatedAt, requests: [] },
    { state: "idle", reason: "ready", unseen: false, requests: [] },
  ]);
});

testWith(BANNERS, "no prompt, title, command or reply reaches a file", async () => {
  const box = sandbox({ config: { alerts: { graceSeconds: 0 } } });
  // A notifier that fails and quotes its banner is the likeliest way into the log.
  await hearBanners(box, 'echo "$input" >&2; exit 1');
  const companion = await box.serve();
  const [asking, done] = [box.agent("a"), box.agent("b")];
  asking.status("busy", { name: "SECRET title", nameSource: "user" });
  await asking.hook("UserPromptSubmit", { prompt: "SECRET prompt" });
  await asking.hook("PermissionRequest", { tool_name: "Bash", tool_input: { command: "SECRET command" } });
  await done.hook("Stop", { last_assistant_message: "SECRET reply" });
  await box.expectRows([
    { title: "SECRET title", requests: [{ summary: "Bash: SECRET command" }] },
    { reply: "SECRET reply" },
  ]);
  await eventually(() => expect(filesHolding(box.paths.home, "Notifications are failing")).toEqual(["beckon.log"]));
  await end(companion, "SIGTERM");

  expect(filesHolding(box.paths.home, asking.id)).toContain("state.json");
  expect(filesHolding(box.paths.home, "started Beckon")).toEqual(["beckon.log"]);
  expect(filesHolding(box.paths.home, "SECRET")).toEqual([]);
});

test.each(['{"version":1,"sess', '{"version":99}'])(
  "the state file %s is set aside, and that is said",
  async (content) => {
    const box = sandbox();
    write(box.paths.state, content);
    await box.serve();
    const [{ message }] = (await box.snapshot()).problems;
    expect(read(/set aside as (.*)\.$/.exec(message)[1])).toBe(content);
  },
);

test("a state file of format 1 opens whole", async () => {
  const box = sandbox();
  const { pid } = box.agent("a");
  const stored = read(join(ROOT, "test/fixtures/state-1.json")).replaceAll("4242", pid);
  write(box.paths.state, stored);
  await box.serve();
  expect(await box.snapshot()).toMatchObject({
    problems: [],
    sessions: [
      { id: "claude:b", state: "idle", reason: "failed", since: 1700000002000, unseen: true, muted: true },
      {
        id: "claude:a",
        state: "stale",
        note: "was waiting",
        cwd: "/home/user/shop",
        requests: [{ id: "r", kind: "plan" }],
      },
    ],
  });
  expect(await box.ask("status")).toMatchObject({
    agentsHeardAt: { claude: 1700000002000 },
    menuBar: { heardAt: 1700000003000 },
  });
});

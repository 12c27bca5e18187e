import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { WITNESS_LAG_MS } from "../../../companion/sessions/judge";
import { describeWith } from "../../support/needs";
import { BASH, end, eventually, read, sandbox, sleep, write } from "../../support/sandbox";

test("a session that started earlier is listed, and leaves when it is killed", async () => {
  const box = sandbox();
  const agent = box.agent("early");
  agent.status("waiting", { name: "Fix the login test", nameSource: "auto" });
  await box.serve();
  const since = JSON.parse(read(agent.pidFile)).statusUpdatedAt;
  expect(await box.rows()).toMatchObject([
    { state: "waiting", reason: "permission", title: "Fix the login test", since },
  ]);
  await end(agent.child);
  await box.expectRows([]);
});

test("a file left by a dead process, or by an earlier owner of the pid, lists nothing", async () => {
  const box = sandbox();
  const dead = box.agent("dead");
  dead.status("waiting");
  await end(dead.child);
  box.agent("reused").status("waiting", { procStart: "1", startedAt: 1000 });
  await box.serve();
  expect(await box.rows()).toEqual([]);
});

test("a session known only from hooks leaves when its process is killed", async () => {
  const box = sandbox();
  await box.serve();
  const agent = box.agent("a");
  await agent.hook("PermissionRequest", BASH);
  await box.expectRows([{ state: "waiting" }]);
  await end(agent.child);
  await box.expectRows([]);
});

test("a config folder that appears later is found, as is one that only a hook names", async () => {
  const box = sandbox();
  await box.serve();
  box.agent("a").status("waiting");
  const folder = join(box.home, "other");
  const other = box.agent("b", { folder, env: { CLAUDE_CONFIG_DIR: folder } });
  other.status("busy");
  await other.hook("SessionStart");
  await box.expectRows([
    { id: "claude:a", state: "waiting" },
    { id: "claude:b", state: "running" },
  ]);
});

test("a half-written pid file changes nothing, and once it is gone hooks decide", async () => {
  const box = sandbox();
  const agent = box.agent("a");
  agent.status("waiting");
  await box.serve();
  write(agent.pidFile, '{"pid":');
  await sleep(200);
  await box.expectRows([{ state: "waiting" }]);
  rmSync(agent.pidFile);
  await agent.hook("Stop");
  await box.expectRows([{ state: "idle", reason: "finished" }]);
});

test("a wait whose pid file stays torn is unconfirmed, also after a restart, until the file is whole", async () => {
  const box = sandbox();
  const agent = box.agent("a");
  agent.status("waiting");
  const companion = await box.serve();
  write(agent.pidFile, '{"pid":');
  await box.expectRows([{ state: "stale" }]);
  await end(companion);
  await box.serve();
  expect(await box.rows()).toMatchObject([{ state: "stale" }]);
  agent.status("waiting");
  await box.expectRows([{ state: "waiting" }]);
});

test("with no file events, a hook has a resting pid file read before its turn could seem interrupted", async () => {
  const box = sandbox();
  box.preload('require("fs").watch = () => { throw new Error("out of watches"); };');
  const agent = box.agent("a");
  agent.status("idle");
  await box.serve();
  agent.status("busy");
  await agent.hook("UserPromptSubmit");
  await sleep(WITNESS_LAG_MS + 500);
  expect(await box.rows()).toMatchObject([{ state: "running" }]);
});

describeWith(["git"], "a session in a repository", () => {
  test("has its repository, worktree and branch, kept up to date", async () => {
    const box = sandbox();
    const shop = join(box.home, "shop");
    mkdirSync(join(shop, "src"), { recursive: true });
    const git = (...args) =>
      box.exec("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], { cwd: shop });
    await git("init", "-b", "main");
    await git("commit", "--allow-empty", "-m", "Start");
    await git("worktree", "add", "-b", "fix/login", "../hotfix");
    await box.serve();

    const first = box.agent("a", { cwd: join(shop, "src") });
    await first.hook("PermissionRequest", BASH);
    await box.agent("b", { cwd: join(box.home, "hotfix") }).hook("UserPromptSubmit");
    const [row] = await box.expectRows([
      { repository: "shop", branch: "main" },
      { repository: "shop", worktree: "hotfix", branch: "fix/login" },
    ]);
    expect(row.worktree).toBeUndefined();

    await git("switch", "--detach");
    await box.expectRows([{ branch: (await git("rev-parse", "HEAD")).stdout.slice(0, 7) }, {}]);
  });
});

test("a session with no hooks is unmuted by its next prompt, and not by an earlier one", async () => {
  const box = sandbox();
  const agent = box.agent("a");
  agent.status("waiting");
  await box.serve();
  await box.ask("mute", { session: agent.id });
  agent.status("busy", { promptedAt: 1000 });
  await box.expectRows([{ state: "running", muted: true }]);
  agent.status("waiting", { promptedAt: Date.now() });
  await box.expectRows([{ state: "waiting", muted: false }]);
});

test("a request that was answered while the companion hung is no wait once it wakes", async () => {
  const box = sandbox();
  const companion = await box.serve();
  const agent = box.agent("a");
  agent.status("busy");
  await box.expectRows([{ state: "running" }]);
  companion.kill("SIGSTOP");
  await agent.hook("PermissionRequest", BASH);
  agent.status("busy");
  companion.kill("SIGCONT");
  await eventually(async () => {
    const { session, evidence } = await box.ask("explain", { session: agent.id });
    expect(evidence).toContainEqual(expect.objectContaining({ said: "permission requested" }));
    expect(session.state).toBe("running");
  });
});

test("a probe that fails is not a death", async () => {
  const box = sandbox();
  const failures = join(box.root, "failures");
  box.preload(
    `const fs = require("fs"), { readFileSync } = fs;
    fs.readFileSync = (file, ...rest) => {
      if (!/^.proc.\\d+.stat$/.test(file) || !fs.existsSync("${failures}")) return readFileSync(file, ...rest);
      fs.appendFileSync("${failures}", "x");
      throw new Error("EIO");
    };`,
  );
  const agent = box.agent("a");
  agent.status("waiting");
  await box.serve();
  write(failures, "");
  if (process.platform === "linux") await eventually(() => expect(read(failures)).toContain("xxx"));
  expect(await box.rows()).toMatchObject([{ state: "waiting" }]);
  await end(agent.child);
  await box.expectRows([]);
});

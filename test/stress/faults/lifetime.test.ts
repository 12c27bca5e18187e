import { once } from "node:events";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { probe } from "../../../companion/system/processes";
import { attended } from "../../support/crowd";
import { BASH, BECKON, eventually, read, removeInUse, sandbox, write } from "../../support/sandbox";

test.each(["serve", "welcome"])("when %s cannot bind its socket, it exits and holds nothing", async (command) => {
  const box = sandbox();
  mkdirSync(join(box.home, ".claude"));
  write(join(box.paths.socket, "in the way"), "");
  expect(await box.beckon(command)).toMatchObject({ code: 1, stderr: expect.stringContaining("Cannot listen on") });
  rmSync(box.paths.socket, { recursive: true });
  expect((await box.beckon("start")).stdout).toBe("Beckon is running.\n");
});

test("a socket that is deleted is bound again, and a held hook stays held", async () => {
  const box = sandbox();
  const { pid } = await box.serve();
  const { id, decision } = await attended(box).asks();
  rmSync(box.paths.socket);
  await eventually(async () => expect(await box.ask("status")).toMatchObject({ pid }));
  await box.ask("answer", { request: id, decision: "allow" });
  expect(await decision).toEqual({ behavior: "allow" });
});

test("a companion whose home is deleted exits, and does not make it again", async () => {
  const box = sandbox();
  const exited = once(await box.serve(), "exit");
  const agent = box.agent("a");
  await removeInUse(box.paths.home);
  agent.status("waiting");
  expect(await exited).toEqual([0, null]);
  expect(existsSync(box.paths.home)).toBe(false);
});

test("one whose home is replaced leaves its successor's socket and state alone", async () => {
  const box = sandbox();
  const first = await box.serve();
  await box.agent("a").hook("PermissionRequest", BASH);
  await box.expectRows([{ state: "waiting" }]);
  first.kill("SIGSTOP");
  rmSync(box.paths.home, { recursive: true });
  const { pid } = await box.serve();
  first.kill("SIGCONT");
  await once(first, "exit");
  expect(await box.ask("status")).toMatchObject({ pid });
  expect(existsSync(box.paths.state) ? read(box.paths.state) : "").not.toContain("claude:a");
});

test("two pid files that name each other as heir crash nothing", async () => {
  const box = sandbox();
  box.agent("a").status("idle", { jobId: "1", parkedJobId: "2" });
  box.agent("b").status("idle", { jobId: "2", parkedJobId: "1" });
  box.agent("c").status("idle", { jobId: "3", parkedJobId: "3" });
  box.agent("d").status("waiting");
  await box.serve();
  expect(await box.snapshot()).toMatchObject({ sessions: [{ id: "claude:d", state: "waiting" }], problems: [] });
});

test.each([
  ["a companion", () => {}],
  ["a hung companion", (pid) => process.kill(pid, "SIGSTOP")],
])("no child of %s outlives stop", async (_, harm) => {
  const box = sandbox();
  const pids = join(box.root, "pids");
  // Each of these notes its pid and then hangs: a terminal's tool, a link to a machine, and a program of that link's.
  const hangs = `echo $$ >> ${pids}; exec sleep 600`;
  box.standIn("tmux", hangs);
  write(box.paths.remotes, {
    version: 1,
    remotes: [{ name: "far", command: ["sh", "-c", `sh -c '${hangs}' & ${hangs}`] }],
  });
  await box.beckon("start");
  const { pid } = await box.ask("status");
  await box.agent("a", { env: { TMUX: `${box.root}/tmux,1,0`, TMUX_PANE: "%0" } }).hook("PermissionRequest", BASH);
  box.background(BECKON, ["next"]);
  const children = await eventually(() => {
    const found = read(pids).trim().split("\n").map(Number);
    expect(found).toHaveLength(3);
    return found;
  });

  harm(pid);
  expect((await box.beckon("stop")).stdout).toBe("Beckon has stopped.\n");
  const probeAll = () => Promise.all(children.map((pid) => probe({ pid })));
  await eventually(async () => expect(await probeAll()).toEqual(["gone", "gone", "gone"]));
});

import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { findOnPath } from "../../../companion/system/run";
import { shellCommand } from "../../../shared/text";
import { writeLauncher } from "../../support/launcher";
import { describeWith } from "../../support/needs";
import { BASH, BECKON, end, eventually, onCleanup, sandbox, write } from "../../support/sandbox";
import { tmuxServer } from "../../support/tmux";

// The launcher asks for these with curl. They must end as they do when Node asks.
const COMMANDS = [["next"], ["next", "--quiet"], ["back"], ["back", "--quiet"], ["count"]];
/** macOS's /bin/sh is Bash in its POSIX mode. */
const SHELLS = [["/bin/sh"], ["bash", "--posix"]];

function installed() {
  const box = sandbox();
  const noted = join(box.root, "noted-node");
  const nodeRuns = box.standIn("noted-node", `exec ${shellCommand(process.execPath)} "$@"`, noted);
  writeLauncher(box, noted);
  const ending = ({ code, stdout, stderr }) => ({ code, stdout, stderr });
  const launch = (args, [shell, ...flags] = SHELLS[0]) =>
    box.exec(shell, [...flags, box.paths.launcher, ...args]).then(ending);
  const expectAsNode = (commands = COMMANDS) =>
    Promise.all(
      commands.map(async (args) => {
        const [expected, ...others] = await Promise.all([
          box.exec(BECKON, args).then(ending),
          ...SHELLS.map((shell) => launch(args, shell)),
        ]);
        expect(others).toEqual(SHELLS.map(() => expected));
        return expected.code;
      }),
    );
  return { box, launch, expectAsNode, nodeRuns };
}

test("a running companion is asked without Node, and a title stays text", async () => {
  const { box, launch, expectAsNode, nodeRuns } = installed();
  await box.serve();
  expect(await expectAsNode()).toEqual([0, 0, 1, 1, 0]);
  box.agent("a").status("waiting", { name: "-n $(id) `id` %s \\c * é\u001b[2J" });
  await box.expectRows([{ title: expect.stringContaining("$(id)") }]);
  expect(await expectAsNode([["next"], ["next", "--quiet"], ["count"]])).toEqual([1, 1, 0]);
  expect(nodeRuns()).toEqual([]);
  expect(JSON.parse((await launch(["next", "--json"])).stdout)).toMatchObject({ reached: "none" });
});

test("with no companion, an older one, or no curl, the command is left to Node", async () => {
  const { box, launch, expectAsNode } = installed();
  expect(await expectAsNode([["next"], ["count"]])).toEqual([3, 3]);

  const asked = [];
  const older = createServer((request, response) => (asked.push(request.url), response.writeHead(404).end("{}")));
  older.on("upgrade", (request, socket) => (asked.push(request.url), socket.destroy())).listen(box.paths.socket);
  onCleanup(() => older.close());
  await launch(["next"]);
  expect(asked).toEqual(["/command/next", "/ws"]);
  older.close();

  await box.serve();
  box.standIn("curl", "exit 127");
  expect(await launch(["next"])).toEqual({ code: 0, stdout: "Nobody is waiting.\n", stderr: "" });
});

describeWith(["tmux"], "one press is at most one jump", () => {
  /** Two sessions wait. A switch of tmux's client first waits for as long as the file `gate` exists. */
  async function twoWaits() {
    const rig = installed();
    const { box } = rig;
    const server = tmuxServer(box);
    await server.pane(["new-session", "-s", "work"]);
    const client = await server.attach("work");
    const gate = join(box.root, "gate");
    const wait = `case $* in *switch-client*) while [ -e ${gate} ]; do sleep 0.05; done ;; esac`;
    const calls = box.standIn("tmux", `${wait}; exec ${findOnPath("tmux")} "$@"`);
    const switches = () => calls().filter((args) => args.includes("switch-client")).length;
    const companion = await box.serve();
    // A hook brings the PATH on which the companion finds that tmux.
    for (const id of ["a", "b"])
      await box.agent(id, await server.pane(["new-session", "-s", id])).hook("PermissionRequest", BASH);
    await box.expectRows([{ state: "waiting" }, { state: "waiting" }]);
    return { ...rig, client, gate, switches, companion };
  }

  test("a slow jump is seen out by Node, and a ticket from another companion starts none", async () => {
    const { box, launch, nodeRuns, client, gate, switches } = await twoWaits();
    write(gate, "");
    const pressed = launch(["next"]);
    await eventually(() => expect(nodeRuns()).not.toEqual([]));
    rmSync(gate);
    expect(await pressed).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Jumped to shop: tmux pane [ab]:0/),
    });
    expect(await box.beckon("finish-jump", "unknown")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^Beckon restarted/),
    });
    expect(switches()).toBe(1);
    expect(await launch(["back", "--quiet"])).toEqual({ code: 0, stdout: "", stderr: "" });
    expect(await client.view()).toMatch(/^work /);
  });

  test("a companion that hung does not jump when it wakes", async () => {
    const { box, launch, expectAsNode, switches, companion } = await twoWaits();
    companion.kill("SIGSTOP");
    expect(await expectAsNode([["next"], ["count"]])).toEqual([3, 3]);
    companion.kill("SIGCONT");
    await box.snapshot();
    expect((await launch(["next"])).code).toBe(0);
    expect(switches()).toBe(1);
  });

  test("a companion that dies in the middle of a jump is not asked again", async () => {
    const { box, launch, nodeRuns, gate, switches, companion } = await twoWaits();
    write(gate, "");
    const pressed = launch(["next"]);
    await eventually(() => expect(switches()).toBe(1));
    await end(companion);
    const { code, stdout, stderr } = await box.beckon("next");
    expect(await pressed).toEqual({ code, stdout, stderr });
    expect(nodeRuns().flat()).not.toContain("next");
  });
});

import { rmSync } from "node:fs";
import { join } from "node:path";
import { findOnPath } from "../../../companion/system/run";
import { writeLauncher } from "../../support/launcher";
import { describeWith } from "../../support/needs";
import { BASH, end, eventually, sandbox, write } from "../../support/sandbox";
import { tmuxServer } from "../../support/tmux";

function installed() {
  const box = sandbox();
  const launcher = writeLauncher(box);
  async function press(...args) {
    // macOS's /bin/sh is Bash in its POSIX mode.
    const { code, stdout, stderr } = await box.exec("bash", ["--posix", launcher, ...args]);
    return [code, stdout, stderr];
  }
  return { box, press };
}

test("each outcome has its stream and its exit status, and a title stays text", async () => {
  const { box, press } = installed();
  const notRunning = expect.stringMatching(/^Beckon is not running/);
  expect(await press("next")).toEqual([3, "", notRunning]);
  expect(await press("count")).toEqual([3, "?\n", notRunning]);

  await box.serve();
  const noWayBack = expect.stringMatching(/^Could not jump back/);
  expect(await press("next")).toEqual([0, "Nobody is waiting.\n", ""]);
  expect(await press("next", "--quiet")).toEqual([0, "", ""]);
  expect(await press("back")).toEqual([1, noWayBack, ""]);
  expect(await press("back", "--quiet")).toEqual([1, "", noWayBack]);

  box.agent("a").status("waiting", { name: "-n $(id) `id` %s \\c * é\u001b[2J" });
  await box.expectRows([{ title: expect.stringContaining("$(id)") }]);
  const unreached = expect.stringContaining("Could not reach -n $(id) `id` %s \\c * é [2J");
  expect(await press("next")).toEqual([1, unreached, ""]);
  expect(await press("next", "--quiet")).toEqual([1, "", unreached]);
  expect(await press("next", "--json")).toEqual([1, expect.stringContaining('"reached":"none"'), ""]);
  expect(await press("count")).toEqual([0, "1\n", ""]);
});

describeWith(["tmux"], "one press is at most one jump", () => {
  /** Two sessions wait. A switch of tmux's client first waits for as long as the file `gate` exists. */
  async function twoWaits() {
    const { box, press } = installed();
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
    return { box, press, client, gate, switches, companion };
  }

  test("a slow jump is seen out", async () => {
    const { press, client, gate, switches } = await twoWaits();
    write(gate, "");
    const pressed = press("next");
    await eventually(() => expect(switches()).toBe(1));
    rmSync(gate);
    expect(await pressed).toEqual([0, expect.stringMatching(/^Jumped to shop: tmux pane [ab]:0/), ""]);
    expect(switches()).toBe(1);
    expect(await press("back", "--quiet")).toEqual([0, "", ""]);
    expect(await client.view()).toMatch(/^work /);
  });

  test("a companion that hung does not jump when it wakes", async () => {
    const { box, press, switches, companion } = await twoWaits();
    companion.kill("SIGSTOP");
    expect(await press("next")).toEqual([3, "", expect.stringMatching(/^Beckon is not answering/)]);
    companion.kill("SIGCONT");
    await box.snapshot();
    expect((await press("next"))[0]).toBe(0);
    expect(switches()).toBe(1);
  });

  test("a companion that dies in the middle of a jump is reported as not running", async () => {
    const { press, gate, switches, companion } = await twoWaits();
    write(gate, "");
    const pressed = press("next");
    await eventually(() => expect(switches()).toBe(1));
    await end(companion);
    expect(await pressed).toEqual([3, "", expect.stringMatching(/^Beckon is not running/)]);
  });
});

import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { createLog } from "../../../companion/system/log";
import { RELEASE } from "../../../shared/release";
import { DUNST, startDunst } from "../../support/desktop";
import { postHook } from "../../support/http";
import { describeWith } from "../../support/needs";
import { open } from "../../support/raycast";
import {
  BASH,
  BECKON,
  end,
  eventually,
  QUIET,
  read,
  ROOT,
  sandbox,
  shiftClock,
  sleep,
  write,
} from "../../support/sandbox";

const HOUR = 3_600_000;
const essentials = (rows) => rows.map(({ id, state, since }) => ({ id, state, since }));

describe("kill -9 of the companion", () => {
  test("at random points in a stream of hooks loses nothing that was shown", async () => {
    const box = sandbox();
    let next = 0;
    let shown = [];
    async function showOneMore() {
      await postHook(box, "PermissionRequest", { session_id: `${next++}`.padStart(5, "0"), ...BASH });
      shown = essentials(await box.rows());
    }
    for (const delay of fc.sample(fc.integer({ min: 0, max: 150 }), { seed: 7, numRuns: 12 })) {
      const companion = await box.serve();
      const { sessions, problems } = await box.snapshot();
      expect([essentials(sessions).slice(0, shown.length), problems]).toEqual([shown, []]);

      // The delay begins once the stream has, which on a busy machine can take longer than any of the delays.
      await showOneMore();
      const killed = sleep(delay).then(() => end(companion));
      try {
        for (;;) await showOneMore();
      } catch {
        await killed;
      }
    }
    expect(shown.length).toBeGreaterThan(0);
  });

  test.each([
    ["the journal", ".journal", 0],
    ["the state file", ".tmp", 1],
  ])("in the middle of a write to %s leaves the last state whole, and no draft", async (_, ending, draftCount) => {
    const box = sandbox();
    const preload = join(box.root, "die.cjs");
    write(
      preload,
      `const fs = require("fs"), { writeFileSync } = fs;
      fs.writeFileSync = (file, text, options) => {
        if (!file.endsWith("${ending}") || !text.includes("claude:fatal")) return writeFileSync(file, text, options);
        writeFileSync(file, text.slice(0, text.length / 2), options);
        process.kill(process.pid, "SIGKILL");
      };`,
    );
    const died = once(box.background(process.execPath, ["--require", preload, BECKON, "serve"]), "exit");
    await eventually(box.snapshot);
    await box.agent("a").hook("PermissionRequest", BASH);
    const before = essentials(await box.expectRows([{ state: "waiting" }]));
    box.agent("fatal").status("waiting");
    await died;
    const drafts = () => readdirSync(box.paths.home).filter((name) => name.endsWith(".tmp"));
    expect(drafts()).toHaveLength(draftCount);

    await box.serve();
    expect(await box.snapshot()).toMatchObject({ sessions: [...before, { id: "claude:fatal" }], problems: [] });
    expect(drafts()).toEqual([]);
  });
});

// Some systems allow an ordinary user no namespace of their own.
const mayMount = spawnSync("unshare", ["--map-root-user", "--mount", "true"]).status === 0;

describeWith([mayMount ? "nsenter" : "a mount namespace"], "a disk of its own", () => {
  /** Beckon's folder is a small file system in a namespace, which the test reaches through /proc. */
  async function disk() {
    const box = sandbox({ config: null });
    const folder = join(box.root, "disk");
    mkdirSync(folder);
    const script = 'mount -t tmpfs -o size=256k none "$0" && echo && exec sleep 600';
    const holder = box.background("unshare", ["--map-root-user", "--mount", "sh", "-c", script, folder], {
      stdio: "pipe",
    });
    await once(holder.stdout, "data");
    symlinkSync(`/proc/${holder.pid}/root${folder}`, box.paths.home);
    write(box.paths.config, QUIET);

    const inside = [
      "--target",
      `${holder.pid}`,
      "--user",
      "--mount",
      "--preserve-credentials",
      "env",
      `BECKON_HOME=${folder}`,
    ];
    const remount = async (mode) =>
      expect((await box.exec("nsenter", [...inside, "mount", "-o", `remount,bind,${mode}`, folder])).stderr).toBe("");
    const ballast = join(box.paths.home, "ballast");
    return {
      box,
      beckon: (...args) => box.exec("nsenter", [...inside, BECKON, ...args]),
      async serve() {
        const child = box.background("nsenter", [...inside, BECKON, "serve"]);
        await eventually(box.snapshot);
        return child;
      },
      full: [
        () => expect(() => writeFileSync(ballast, Buffer.alloc(2 ** 20))).toThrow("ENOSPC"),
        () => rmSync(ballast),
      ],
      "read-only": [() => remount("ro"), () => remount("rw")],
    };
  }

  test.each([
    ["full", "ENOSPC"],
    ["read-only", "EROFS"],
  ])("when it is %s, the count goes on, that is said, and the state is saved once it can be", async (fault, code) => {
    const { box, beckon, serve, ...faults } = await disk();
    const [breakIt, mendIt] = faults[fault];
    const companion = await serve();
    await breakIt();
    await box.agent("a").hook("PermissionRequest", BASH);
    const rows = essentials(await box.expectRows([{ state: "waiting" }]));
    expect((await box.snapshot()).problems).toMatchObject([
      { code: "unwritable", message: expect.stringContaining(code) },
    ]);
    expect(await beckon("config", "set", "port", "4000")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(code),
    });
    expect(JSON.parse(read(box.paths.config))).toEqual(QUIET);

    await mendIt();
    await eventually(() => expect(read(box.paths.state)).toContain("claude:a"));
    await end(companion);
    await serve();
    expect(await box.snapshot()).toMatchObject({ sessions: rows, problems: [] });
  });

  test("it starts on one that is full, stops warning once there is room, and says why it cannot on one that is read-only", async () => {
    const { box, beckon, serve, ...faults } = await disk();
    await faults.full[0]();
    const companion = await serve();
    await box.agent("a").hook("PermissionRequest", BASH);
    await box.expectRows([{ state: "waiting" }]);
    await faults.full[1]();
    await eventually(async () => expect((await box.snapshot()).problems).toEqual([]));
    expect(JSON.parse(read(box.paths.endpoint)).port).toBe((await box.ask("status")).port);
    await end(companion);
    await faults["read-only"][0]();
    expect(await beckon("serve")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^Cannot write .*EROFS.*\nCheck/),
    });
  });
});

describeWith(DUNST, "a clock that jumps eight hours", () => {
  test.each([8, -8])(
    "by %i, keeps what is vouched for, repeats no alert, and follows what comes next",
    async (hours) => {
      const box = sandbox({ config: { alerts: { sound: false, graceSeconds: 0, remindSeconds: 0 } } });
      const dunst = await startDunst(box);
      const shift = shiftClock(box);
      await box.serve();
      const [vouched, heard, resting] = ["vouched", "heard", "resting"].map((id) => box.agent(id));
      vouched.status("waiting");
      await dunst.expectDisplayed(1);
      await resting.hook("SessionStart");
      await heard.hook("UserPromptSubmit");
      const [wait, rest] = await box.expectRows([{ state: "waiting" }, { state: "idle" }, { state: "running" }]);

      shift(hours * HOUR);
      // At once, with no timer having fired.
      expect(await box.rows()).toMatchObject([wait, rest, { state: hours > 0 ? "stale" : "running" }]);
      vouched.status("busy", { statusUpdatedAt: Date.now() + hours * HOUR });
      await dunst.expectDisplayed(0);
      await heard.hook("PermissionRequest", BASH);
      await box.expectRows([
        { id: heard.id, state: "waiting" },
        { state: "idle" },
        { id: vouched.id, state: "running" },
      ]);
      await dunst.expectDisplayed(1);
      expect(await dunst.history()).toHaveLength(2);
    },
  );
});

describe("a clock that is set back during a wait", () => {
  async function waitThenSetBack() {
    const box = sandbox();
    const shift = shiftClock(box);
    const companion = await box.serve();
    const agent = box.agent("a");
    await agent.hook("UserPromptSubmit");
    await agent.hook("PermissionRequest", BASH);
    await box.expectRows([{ state: "waiting" }]);
    shift(-HOUR);
    const status = (status) => agent.status(status, { statusUpdatedAt: Date.now() - HOUR });
    return { box, companion, agent, status };
  }

  test("lets an approval in the terminal end the wait, and Esc the turn", async () => {
    const { box, status } = await waitThenSetBack();
    status("busy");
    await box.expectRows([{ state: "running", requests: [] }]);
    status("idle");
    await box.expectRows([{ reason: "interrupted" }]);
  });

  test("lets the turn's end close the request, also after a restart", async () => {
    const { box, companion, agent } = await waitThenSetBack();
    await end(companion);
    await box.serve();
    await agent.hook("Stop");
    await box.expectRows([{ reason: "finished", requests: [] }]);
  });
});

describe("an update", () => {
  async function newer(box) {
    // The bundler may break a line inside a string.
    const unfolded = (file) => read(file).replaceAll("\\\n", "");
    const root = join(box.root, "newer");
    await box.exec("cp", ["-R", box.paths.app, root]);
    // Only the first is the release itself. The minimum release may have the same number.
    for (const file of ["dist/beckon.js", "package.json"])
      write(join(root, file), unfolded(join(root, file)).replace(`"${RELEASE}"`, '"99.0.0"'));
    return (...args) => box.exec(join(root, "dist/beckon.js"), args);
  }

  test("is shown to differ from the running companion, and then from the extension, and loses no wait", async () => {
    const box = sandbox();
    await box.beckon("setup", "--yes");
    await box.agent("a").hook("PermissionRequest", BASH);
    const rows = essentials(await box.expectRows([{ state: "waiting" }]));
    const beckon = await newer(box);

    await beckon("setup", "--yes", "--no-service");
    const stale = `The companion is Beckon ${RELEASE}, and this is 99.0.0.`;
    expect((await box.exec(box.paths.launcher, ["list"])).stdout).toMatch(new RegExp(`^1 waiting.*! ${stale}`, "s"));
    expect(await beckon("doctor")).toMatchObject({ code: 1, stdout: expect.stringContaining(`✗ ${stale}`) });

    await beckon("setup", "--yes");
    expect(JSON.parse((await beckon("list", "--json")).stdout)).toMatchObject({ sessions: rows, problems: [] });
    for (const command of ["agent-status", "show-waiting-agents"]) {
      const view = await open(command, box);
      await eventually(() =>
        expect(view.root.findAll(({ props }) => props.title).map(({ props }) => props.title)).toContain(
          `The companion is Beckon 99.0.0, and this is ${RELEASE}.`,
        ),
      );
    }
  });
});

test("with the Node that setup used removed, the companion carries on, and starts again on another", async () => {
  const box = sandbox();
  const node = join(box.root, "old/node");
  mkdirSync(dirname(node));
  copyFileSync(process.execPath, node);
  // Homebrew's Node is a stub, which looks for its library in a folder beside its own.
  symlinkSync(join(dirname(process.execPath), "../lib"), join(box.root, "lib"));
  mkdirSync(join(box.home, ".claude"));
  expect((await box.exec(node, [join(ROOT, "dist/beckon.js"), "setup", "--yes"])).code).toBe(0);
  expect(read(box.paths.launcher)).toContain(node);
  rmSync(node);

  await box.agent("a").hook("PermissionRequest", BASH);
  const rows = essentials(await box.expectRows([{ state: "waiting" }]));
  for (const command of ["stop", "start"]) expect((await box.exec(box.paths.launcher, [command])).code).toBe(0);
  expect(await box.rows()).toMatchObject(rows);
});

test("the log is two files of 256 kB at most, and keeps the latest", () => {
  const { root } = sandbox();
  const log = createLog(join(root, "logs"));
  for (let i = 0; i < 3000; i++) log(`${"x".repeat(400)} ${i}`);
  const files = readdirSync(root).filter((name) => name.startsWith("logs"));
  expect(files).toEqual(["logs", "logs.old"]);
  for (const file of files) expect(statSync(join(root, file)).size).toBeLessThan(257 * 1024);
  expect(read(join(root, "logs"))).toMatch(/ 2999\n$/);
});

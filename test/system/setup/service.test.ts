import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parse } from "plist";
import { shellCommand } from "../../../shared/text";
import { describeWith } from "../../support/needs";
import { pretendMac, read, sandbox } from "../../support/sandbox";

const onlyFile = (folder) => join(folder, readdirSync(folder)[0]);
const serve = (box) => `${shellCommand(box.paths.launcher)} serve >/dev/null 2>&1 &`;

test("on macOS it is a launchd agent that runs the launcher", async () => {
  const box = sandbox();
  pretendMac(box);
  const launchctl = box.standIn("launchctl", `case $1 in kickstart) exit 113 ;; bootstrap) ${serve(box)} ;; esac`);
  expect((await box.beckon("setup", "--yes")).stdout).not.toContain("plain process");
  const plist = onlyFile(join(box.home, "Library/LaunchAgents"));
  expect(parse(read(plist))).toMatchObject({
    ProgramArguments: [box.paths.launcher, "serve"],
    StandardErrorPath: box.paths.log,
    KeepAlive: { SuccessfulExit: false },
  });
  expect(launchctl().at(-1)).toEqual(["bootstrap", `gui/${process.getuid()}`, plist]);
  expect(await box.rows()).toEqual([]);

  await box.beckon("uninstall", "--yes");
  expect(launchctl().at(-1)).toEqual(["bootout", expect.stringMatching(/^gui\/\d+\/local\.beckon-\w{8}$/)]);
  expect(existsSync(plist)).toBe(false);
});

test("doctor does not say that it starts at login once it has been switched off", async () => {
  const box = sandbox();
  pretendMac(box);
  box.standIn("launchctl", '[ "$1" = print ]');
  await box.beckon("setup", "--yes");
  expect((await box.beckon("doctor")).stdout).toContain("✓ Beckon starts at login");
  box.standIn("launchctl", "exit 113");
  expect((await box.beckon("doctor")).stdout).toMatch(/is switched off.*\n.*Login Items/);
});

describeWith(["systemd-analyze"], "a systemd user unit", () => {
  test("is valid, enabled and started, and is removed again", async () => {
    const box = sandbox();
    const systemctl = box.standIn("systemctl", `[ "$2" != start ] || ${serve(box)}`);
    expect((await box.beckon("setup", "--yes")).stdout).not.toContain("plain process");
    const unit = onlyFile(join(box.home, ".config/systemd/user"));
    expect(read(unit)).toContain(`ExecStart=/bin/sh "${box.paths.launcher}" serve`);
    const verified = await box.exec("systemd-analyze", ["verify", unit]);
    expect(verified.code).toBe(0);
    expect(verified.stderr).not.toContain("beckon");

    await box.beckon("uninstall", "--yes");
    expect([...new Set(systemctl().map(([, verb]) => verb))]).toEqual([
      "show-environment",
      "enable",
      "start",
      "disable",
    ]);
    expect(existsSync(unit)).toBe(false);
  });

  test("that will not start gives way to a plain process, and setup says so", async () => {
    const box = sandbox();
    box.standIn("systemctl", '[ "$2" != start ]');
    expect((await box.beckon("setup", "--yes")).stdout).toContain("would not start, so it runs as a plain process");
    expect(await box.rows()).toEqual([]);
  });
});

test("start and stop can be repeated, and stop ends a hung companion", async () => {
  const box = sandbox();
  const said = async (command) => (await box.beckon(command)).stdout;
  expect(await said("stop")).toBe("Beckon was not running.\n");
  expect(await said("start")).toBe("Beckon is running.\n");
  expect(await said("start")).toBe("Beckon is already running.\n");
  process.kill((await box.ask("status")).pid, "SIGSTOP");
  expect(await said("stop")).toBe("Beckon has stopped.\n");
  expect((await box.beckon("list")).code).toBe(3);
});

import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { end, eventually, read, sandbox, write } from "../../support/sandbox";

const HOUR = 3_600_000;

async function statusLine(settings) {
  const box = sandbox();
  const file = join(box.home, ".claude/settings.json");
  write(file, settings);
  await box.beckon("setup", "--yes", "--no-service", "--statusline");
  const resets_at = Math.floor((Date.now() + 2.5 * HOUR) / 1000);
  const rate_limits = {
    five_hour: { used_percentage: 75, resets_at },
    seven_day: { used_percentage: 99, resets_at: 1 },
  };
  const input = `${JSON.stringify({ session_id: "a", cwd: "/shop", model: { display_name: "Opus" }, context_window: { used_percentage: 12 }, rate_limits })}\n\n`;
  const runs = (command = JSON.parse(read(file)).statusLine.command) => box.exec("/bin/sh", ["-c", command], { input });
  return { box, file, runs };
}

test("a wrapped status line prints as before, also without Beckon, and is restored to the byte", async () => {
  const command = `printf '\\033[1m%s\\n' "it's"; cat; exit 3 # mine`;
  const settings = `{\n\t"statusLine": {"padding": 0, "command": ${JSON.stringify(command).replace("mine", "\\u006dine")}},\n\t"theme": "DARK"\n}`;
  const { box, file, runs } = await statusLine(settings);
  const companion = await box.serve();
  await box.agent("a").hook("SessionStart");
  expect(await runs()).toEqual(await runs(command));
  await box.expectRows([{ contextPercent: 12 }]);
  await end(companion);
  await box.serve();
  await eventually(async () =>
    expect((await box.beckon("usage")).stdout).toMatch(/^claude: 75% of the five-hour limit, resets in 2h 29m\n$/),
  );

  const wrapped = read(file);
  await box.beckon("setup", "--yes", "--no-service", "--statusline");
  expect(read(file)).toBe(wrapped);
  rmSync(box.paths.hook);
  expect(await runs()).toEqual(await runs(command));
  write(file, wrapped.replace("DARK", "LIGHT"));
  await box.beckon("uninstall", "--yes");
  expect(read(file)).toBe(settings.replace("DARK", "LIGHT"));
});

test("with none of the user's, a small one is installed, and removed again", async () => {
  const { box, file, runs } = await statusLine("{}");
  expect(await runs()).toMatchObject({ code: 0, stdout: "" });
  await box.serve();
  expect((await runs()).stdout).toBe("Opus · shop · context \x1b[32m12%\x1b[0m · 5h \x1b[33m75%\x1b[0m");
  await box.beckon("uninstall", "--yes");
  expect([existsSync(file), read(file)]).toEqual([true, "{}"]);
});

test("a title that is a folder's name cannot write to the terminal", async () => {
  const { box } = await statusLine("{}");
  await box.serve();
  const send = (event, fields) =>
    box.exec("/bin/sh", [join(box.home, ".beckon/hook"), "claude", event], {
      input: JSON.stringify({ session_id: "a", cwd: "/shop\x1b[2J", ...fields }),
    });
  await send("UserPromptSubmit");
  await send("StatusLine", { context_window: { used_percentage: 12 } });
  await eventually(async () => expect((await box.beckon("usage")).stdout).toContain("shop [2J: 12% of its context"));
});

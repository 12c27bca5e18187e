import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createElement } from "react";
import { RELEASE } from "../../../shared/release";
import { load, open, propsOf, show } from "../../support/raycast";
import { eventually, pretendMac, sandbox, write } from "../../support/sandbox";

// No desktop editor runs here. test/editor installs the extension in the real code-server.

const KEEPS_ONE_EXTENSION = `case $1 in
  --install-extension) echo beckon.beckon@${RELEASE} > "$HOME/installed" ;;
  --uninstall-extension) rm "$HOME/installed" ;;
  --list-extensions) cat "$HOME/installed" 2>/dev/null || : ;;
esac`;

/** A Mac that has Cursor, which has linked its command as `code`. */
function withCursor(script = KEEPS_ONE_EXTENSION) {
  const box = sandbox();
  pretendMac(box);
  const applications = join(box.root, "Applications");
  box.env.BECKON_EDITOR_PATH = `${box.bin}:${applications}`;
  const command = join(applications, "Cursor.app/Contents/Resources/app/bin/cursor");
  const calls = box.standIn("cursor", script, command);
  symlinkSync(command, join(box.bin, "code"));
  return { box, options: () => calls().map(([option]) => option) };
}

test("setup offers each editor once, and runs none until the user agrees", async () => {
  const { box, options } = withCursor();
  const { stdout } = await box.beckon("setup", "--dry-run", "--no-service");
  expect(stdout.match(/.*extension in.*/g)).toEqual([
    "  - Install Beckon's extension in Cursor, to jump to its terminals (if you want)",
  ]);
  expect(options()).toEqual([]);
});

test("uninstall finds the editor where setup did, and a second setup leaves a current extension alone", async () => {
  const { box, options } = withCursor();
  await box.beckon("setup", "--yes", "--no-service");
  await box.beckon("setup", "--yes", "--no-service");
  box.env.BECKON_EDITOR_PATH = "";
  expect((await box.beckon("uninstall", "--yes")).code).toBe(0);
  expect(options().filter((option) => option !== "--list-extensions")).toEqual([
    "--install-extension",
    "--uninstall-extension",
  ]);
});

test("an editor that fails is named with its cause, and neither holds up setup nor stays on record", async () => {
  const { box } = withCursor("echo out of order >&2; exit 1");
  const { code, stdout } = await box.beckon("setup", "--yes", "--no-service");
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/✗ Install .* Cursor.*\n.*out of order[^]*Nothing was started/),
  ]);
  expect((await box.beckon("doctor")).stdout).toContain("Setup has not installed Beckon's extension for Cursor.");
});

test("an editor that stops working is named by doctor, and does not hold up uninstall", async () => {
  const { box } = withCursor(`[ -e "$HOME/broken" ] && { echo out of order >&2; exit 1; }\n${KEEPS_ONE_EXTENSION}`);
  await box.beckon("setup", "--yes", "--no-service");
  write(join(box.home, "broken"), "");
  expect((await box.beckon("doctor")).stdout).toMatch(/extension for Cursor cannot be checked: .*out of order/);
  expect(await box.beckon("uninstall", "--yes")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/out of order[^]*remove Beckon in Cursor's Extensions view/),
  });
});

test("the `cursor` of Cursor's command-line agent is no editor, and hides none further along the PATH", async () => {
  const box = sandbox();
  box.standIn("cursor", 'echo "Error: No Cursor IDE installation found." >&2; exit 1');
  const setUp = () => box.beckon("setup", "--yes", "--no-service");
  expect(await setUp()).toMatchObject({ code: 0, stdout: expect.not.stringContaining("Cursor") });
  box.standIn("editor", KEEPS_ONE_EXTENSION, join(box.root, "further/cursor"));
  box.env.BECKON_EDITOR_PATH = `${box.bin}:${box.root}/further`;
  expect(await setUp()).toMatchObject({ code: 0, stdout: expect.stringContaining("extension in Cursor") });
});

test("Manage Beckon looks for editors in BECKON_EDITOR_PATH", async () => {
  const { box } = withCursor();
  // The variable is Raycast's alone, since the sandbox would hand its own to every program.
  const { BECKON_EDITOR_PATH } = box.env;
  box.env.BECKON_EDITOR_PATH = "";
  await box.beckon("setup", "--yes", "--no-service");
  delete box.env.BECKON_EDITOR_PATH;
  const Command = load("manage-beckon", box);
  Object.assign(process.env, { BECKON_EDITOR_PATH });
  const view = await show(createElement(Command));
  await eventually(() => expect(propsOf(view.root, "List.Item").map(({ title }) => title)).toContain("Cursor"));
});

test("Manage Beckon shows the editor, and offers to remove the extension", async () => {
  const { box } = withCursor();
  await box.beckon("setup", "--yes", "--no-service");
  const view = await open("manage-beckon", box);
  await eventually(() => {
    const row = propsOf(view.root, "List.Item").find(({ title }) => title === "Cursor");
    expect(row.accessories[0].tag.value).toBe("Installed");
  });
  await view.select("Cursor");
  const plan = await show((await view.action("Remove Extension")).target);
  await eventually(() =>
    expect(propsOf(plan.root, "Form.Description")[0].text).toBe("Remove Beckon's extension from Cursor"),
  );
});

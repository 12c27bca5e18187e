import { rmSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { shellCommand } from "../../../shared/text";
import { BECKON, eventually, read, ROOT, sandbox, write } from "../../support/sandbox";

const RAYCAST = "Library/Application Support/com.raycast.macos";
const BROKEN = "#!/bin/sh\necho 'dyld: Library not loaded: libicui18n.74.dylib' >&2; exit 134";

/** Its own Node no longer starts, and the system's folders that it searches are inside the sandbox's home. */
async function stranded() {
  const box = sandbox();
  await box.beckon("setup", "--yes", "--no-service");
  const own = join(box.root, "old/node");
  write(own, BROKEN, 0o755);
  const launcher = read(box.paths.launcher)
    .replace(/^node=.*/m, `node=${own}`)
    .replace(/ (\/(opt|usr)\/\S*node\b)/g, ' "$HOME"$1')
    .replace('"$(command -v node)"', "");
  write(box.paths.launcher, launcher);
  return box;
}

test.each([
  "opt/homebrew/opt/node@22/bin/node",
  "usr/local/opt/node@22/bin/node",
  `${RAYCAST}/node/runtime/node-v22.23.3-darwin-arm64/bin/node`,
  `${RAYCAST}/NodeJS/runtime/22.14.0/bin/node`,
])("it passes over Nodes that do not start or are too old, and finds %s", async (path) => {
  const box = await stranded();
  write(join(box.home, "opt/homebrew/bin/node"), BROKEN, 0o755);
  write(join(box.home, "opt/homebrew/opt/node@18/bin/node"), "#!/bin/sh\necho v18.20.8", 0o755);
  write(join(box.home, path), `#!/bin/sh\nexec ${shellCommand(process.execPath)} "$@"`, 0o755);
  expect(await box.exec(box.paths.launcher, ["config", "get", "port"])).toMatchObject({
    code: 0,
    stdout: "0\n",
    stderr: "",
  });
});

test("with no Node at all, the log says so, and does not grow without bound", async () => {
  const box = await stranded();
  write(box.paths.log, "x".repeat(300_000));
  expect((await box.exec(box.paths.launcher, ["serve"])).code).toBe(1);
  expect(read(box.paths.log)).toMatch(/^\S+ failed: Beckon cannot find a working Node.js 20 or later/);
});

test("a companion that dies as it loads leaves the reason in the log", async () => {
  const box = sandbox();
  await box.beckon("setup", "--yes", "--no-service");
  rmSync(join(box.paths.app, "dist/beckon.js"));
  expect(await box.beckon("start")).toMatchObject({ code: 1, stderr: expect.stringContaining("~/.beckon/beckon.log") });
  expect(read(box.paths.log)).toMatch(/Cannot find module .*beckon\.js/);
});

// `ray` has no option to keep names, so only the place tells an extension's function.
test.each([
  ["the package", BECKON, "refuseOnSocket"],
  ["the extension", join(ROOT, "dist/extension/manage-beckon.js"), expect.any(String)],
])("a crash of %s logs its frames, but not its message, which could quote a payload", async (_, program, name) => {
  const box = sandbox();
  await box.exec(process.execPath, [program, "setup", "--yes", "--no-service"]);
  box.preload(`Object.defineProperty(require("http").STATUS_CODES, 400, {
    get() { throw new TypeError("SECRET\\n    at SECRET (/SECRET.js:1:1)"); } });`);
  const companion = await box.serve(box.paths.launcher);
  connect(box.paths.socket)
    .on("error", () => {})
    .end("not HTTP\r\n\r\n");
  await eventually(() => expect(companion.exitCode).toBe(1));
  const frame = /crashed: TypeError at .*?, from (\S+) \(beckon\.js:(\d+):(\d+)\)/;
  const [, named, line, column] = frame.exec(read(box.paths.log));
  const code = read(join(box.paths.app, "dist/beckon.js")).split("\n")[line - 1];
  expect([named, code.slice(0, column)]).toEqual([name, expect.stringMatching(/STATUS_CODES\[$/)]);
  expect(read(box.paths.log)).not.toContain("SECRET");
});

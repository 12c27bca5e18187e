// Raycast runs Beckon on Node 22, which has a compile cache. The other tests run on the oldest Node, which has none.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { BECKON, sandbox } from "../support/sandbox";
import { agentProgram } from "./agent";

test("setup fills the compile cache, no agent inherits it, and uninstall removes it", async () => {
  const box = sandbox();
  const { app, home, launcher } = box.paths;
  box.standIn("claude", 'echo "cache: ${NODE_COMPILE_CACHE-none}"');
  const setup = await box.exec(agentProgram("node"), [BECKON, "setup", "--yes", "--no-service"]);
  expect(setup.code).toBe(0);
  const cached = readdirSync(join(app, "compiled"), { recursive: true, withFileTypes: true });
  expect(cached.filter((entry) => entry.isFile())).toHaveLength(1);

  expect((await box.exec(launcher, ["run", "claude"])).stdout).toContain("cache: none");

  await box.serve(launcher);
  expect(await box.exec(launcher, ["uninstall", "--yes", "--purge"])).toMatchObject({ code: 0 });
  expect(existsSync(home)).toBe(false);
});

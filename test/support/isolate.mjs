import { mkdtempSync, rmSync } from "node:fs";

const KEPT = /^(PATH|LANG|TERM|CI|NO_COLOR|FORCE_COLOR|BECKON_TEST_\w+)$/;

/** Runs before any test, so that none can reach the developer's own agents, tmux or desktop. */
export default function isolate() {
  for (const name of Object.keys(process.env)) if (!KEPT.test(name)) delete process.env[name];
  const home = (process.env.HOME = mkdtempSync("/tmp/beckon-home-"));
  process.on("exit", () => rmSync(home, { recursive: true, force: true }));
}

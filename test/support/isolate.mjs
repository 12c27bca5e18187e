import { mkdtempSync, rmSync } from "node:fs";

const KEPT = /^(PATH|LANG|TERM|CI|NO_COLOR|FORCE_COLOR|BECKON_TEST_\w+)$/;
/** What reaches the registry. Only the installation tests pass it on. */
const FOR_NPM = /^(npm_config_(userconfig|globalconfig|cache|registry)|NODE_EXTRA_CA_CERTS|(https?|no)_proxy)$/i;

/** Runs before any test, so that none can reach the developer's own agents, tmux or desktop. */
export default function isolate() {
  const forNpm = Object.entries(process.env).filter(([name]) => FOR_NPM.test(name));
  process.env.BECKON_TEST_NPM = JSON.stringify(Object.fromEntries(forNpm));
  for (const name of Object.keys(process.env)) if (!KEPT.test(name)) delete process.env[name];
  const home = (process.env.HOME = mkdtempSync("/tmp/beckon-home-"));
  process.on("exit", () => rmSync(home, { recursive: true, force: true }));
}

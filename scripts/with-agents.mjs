// Installs the pinned agents, then runs a Node script in a network namespace that holds nothing but loopback.
// With --node-22 first, the script runs on Raycast's line of Node.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";

/** Each gets a folder of its own, since both versions of OpenCode have a program named `opencode`. */
const AGENTS = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@openai/codex": "0.177.3",
  "@google/gemini-cli": "0.72.0",
  "@github/copilot": "1.0.102",
  "@qwen-code/qwen-code": "0.24.4",
  "opencode-ai": "1.19.5",
  // The tests call it by its other name, `opencode2`.
  "@opencode/cli": "2.2.5",
  "@earendil-works/pi-coding-agent": "1.11.0",
  // Pi does not start on Node 20.
  node: "22.24.0",
};
/** It lacks some of what Beckon's mods use. */
const OLDEST_CLAUDE = ["@anthropic-ai/claude-code", "2.1.314"];
/** Pins the agents' own dependencies, which have no lock file. Move it on when you pin a later agent. */
const PUBLISHED_BEFORE = "2026-12-25";

function run(program, args, options) {
  const { status, error } = spawnSync(program, args, { stdio: "inherit", ...options });
  if (error) console.error(`This needs Linux, with ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** Returns the folder that holds the package's programs. */
function install([name, version]) {
  const folder = resolve("node_modules/.cache/agents", `${name}@${version}`);
  if (!existsSync(`${folder}/node_modules/.package-lock.json`)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${folder}/package.json`, JSON.stringify({ private: true, dependencies: { [name]: version } }));
    run("npm", ["install", `--before=${PUBLISHED_BEFORE}`, "--loglevel=error"], { cwd: folder });
  }
  return `${folder}/node_modules/.bin`;
}

const [first, ...rest] = process.argv.slice(2);
const script =
  first === "--node-22" ? [`${install(["node", AGENTS.node])}/node`, ...rest] : [process.execPath, first, ...rest];
const isolated = [...(process.getuid() === 0 ? [] : ["--map-root-user"]), "--net"];
run("unshare", [...isolated, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...script], {
  env: {
    ...process.env,
    PATH: `${process.env.PATH}:/usr/sbin:/sbin`,
    BECKON_TEST_AGENTS: Object.entries(AGENTS).map(install).join(":"),
    BECKON_TEST_OLDEST_CLAUDE: install(OLDEST_CLAUDE),
  },
});

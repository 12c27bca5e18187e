import { join } from "node:path";
import { compareVersions } from "../../shared/release";
import { fieldsOf, parseJson } from "../../shared/text";
import type { Agent } from "../agents/agent";
import { note, ok, type Advice } from "../system/advice";
import { readText, realPath } from "../system/files";
import { findOnPath, run, searchPath } from "../system/run";
import { readShellPath } from "../system/shell";

const TIME_LIMIT_MS = 5000;

/** Names each agent's version, with a note if Beckon was not tested with it. */
export async function checkVersions(agents: Agent[]): Promise<Advice[]> {
  const isAllFound = agents.every(({ program }) => findOnPath(program));
  const path = searchPath(isAllFound ? "" : [process.env.PATH, await readShellPath()].join(":"));
  return Promise.all(agents.map((agent) => checkVersion(agent, path)));
}

async function checkVersion(agent: Agent, path: string): Promise<Advice> {
  const { label, program, testedVersions, npmPackage } = agent;
  const ranges = testedVersions.map(({ from, to }) => (from === to ? from : `${from} to ${to}`));
  const tested = `Beckon was tested with ${new Intl.ListFormat("en").format(ranges)}.`;
  const warn = (message: string, remedy: string) => note(`${message} ${tested}`, remedy);
  const unknown = (cause: string) =>
    warn(`${label}'s version is unknown: ${cause}.`, `See what \`${program} --version\` prints in your terminal.`);

  const file = findOnPath(program, path);
  if (!file) return unknown(`${program} is not on your shell's PATH`);
  const listed = npmPackage && readManifestVersion(realPath(file), npmPackage);
  const outcome = listed
    ? { ok: true as const, stdout: listed }
    : await run(file, ["--version"], { env: { PATH: path }, timeoutMs: TIME_LIMIT_MS });
  if (!outcome.ok) return unknown(outcome.error);
  const [, version, release] = /((\d+\.\d+\.\d+)(?:-[\w.]*\w)?)/.exec(outcome.stdout) ?? [];
  if (!release) return unknown(`${program} does not name it`);

  const reached = testedVersions.filter(({ from }) => compareVersions(release, from) >= 0);
  if (reached.some(({ to }) => compareVersions(release, to) <= 0))
    return ok(`${label} ${version} is among the tested versions.`);
  return reached.length
    ? warn(`${label} ${version} is untested.`, "If its sessions show a wrong state, update Beckon.")
    : warn(`${label} ${version} is older than any tested version.`, `Update ${label}.`);
}

/** Undefined if the file is not inside that package, as a version manager's shim is not. */
function readManifestVersion(file: string, npmPackage: string): string | undefined {
  const at = file.lastIndexOf(`/${npmPackage}/`);
  if (at < 0) return undefined;
  const { version } = fieldsOf(parseJson(readText(join(file.slice(0, at), npmPackage, "package.json")) ?? ""));
  return typeof version === "string" ? version : undefined;
}

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { createChanges } from "../../../companion/changes/changes";
import { onCleanup, removeInUse, sleep } from "../../support/sandbox";

const GIT_SETTINGS = {
  "user.name": "A",
  "user.email": "a@example.com",
  "init.defaultBranch": "main",
  "protocol.file.allow": "always",
};
const GIT_CONFIG_PARAMETERS = Object.entries(GIT_SETTINGS)
  .map(([name, value]) => `'${name}=${value}'`)
  .join(" ");

export const COMMITTED = "git init -q; seq 20 >a; seq 30 >b; git add .; git commit -qm first";
export const SHELL = { name: "Bash", kind: "execute", summary: "Bash", files: [] };
export const edit = (...files) => ({ name: "Edit", kind: "edit", summary: "Edit", files });

/** A file written in the instant before a prompt cannot be told from one written after it. */
export const letFilesAge = () => sleep(40);

/** A folder that `script` has prepared, and an engine that follows it. */
export function project(script = COMMITTED) {
  const root = realpathSync(mkdtempSync("/tmp/beckon-"));
  const top = join(root, "o'neil é");
  mkdirSync(top);
  const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_PARAMETERS };
  const sh = (text, input = "") =>
    execFileSync("sh", ["-ec", text], { cwd: top, env, input, stdio: "pipe" }).toString();
  sh(script);
  const figures = new Map();
  const changes = createChanges({ onFigures: (session, each) => figures.set(session, each), log: () => {} });
  const read = (session = "s") => changes.read(session, top);
  onCleanup(() => {
    for (const session of ["s", "other"]) changes.forget(session);
    return removeInUse(root);
  });

  /** Resolves once the baseline has been read. */
  async function start(session = "s", cwd = top) {
    await letFilesAge();
    changes.taskStarted(session, cwd);
    await read(session);
  }

  function end(session = "s") {
    changes.taskEnded(session);
    return read(session);
  }

  async function task(work) {
    await start();
    sh(work);
    return end();
  }

  return { root, top, sh, changes, figures, read, start, end, task };
}

/** Such as `modified a +1 -0 shared`. */
export const summary = ({ files }) =>
  files.map(({ status, from, path, added, removed, omitted, isShared, isUncertain }) =>
    [status, from, path, omitted ?? `+${added} -${removed}`, isShared && "shared", isUncertain && "uncertain"]
      .filter(Boolean)
      .join(" "),
  );

export const patchOf = ({ files }) => files.map(({ patch = "" }) => patch).join("");

import { spawn } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { BeckonError } from "../../shared/errors";
import { excerpt } from "../../shared/text";
import { removeTree } from "../system/files";
import { copyApp } from "./app";
import { explainExit } from "../remotes/failures";
import type { Remote } from "../remotes/list";
import { connectTo, overSsh } from "../remotes/ssh";

const NO_NODE = 90;

// Node and the agents are on the PATH of the user's own shell, and often only when that is interactive.
// That shell also expands what is in single quotes.
const SCRIPT = /* sh disable=SC2016 */ `BECKON_COPY=$(mktemp -d) || exit 1; export BECKON_COPY; trap 'rm -rf "$BECKON_COPY"' EXIT; \
tar -xmf - -C "$BECKON_COPY" || exit 1; \
own() { "\${SHELL:-sh}" -l -i -c "$1" </dev/null; }; \
own 'node -e "process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)"' >/dev/null 2>&1 || exit ${NO_NODE}; \
own 'node "$BECKON_COPY/dist/beckon.js" setup --yes'`;

/** Copies this Beckon to another machine and runs its setup there. Returns what that printed. */
export async function installOn(remote: Remote): Promise<string> {
  const { name } = remote;
  if (remote.command) {
    const message = "Beckon can install itself on another machine over SSH only.";
    throw new BeckonError("usage", message, "Install Beckon there yourself.");
  }
  const copy = mkdtempSync(join(tmpdir(), "beckon-"));
  try {
    copyApp(copy);
    const { child, ended } = await connectTo(remote, await overSsh(name, SCRIPT));
    // Without COPYFILE_DISABLE, macOS's tar adds a hidden `._` file for each file.
    const env = { ...process.env, COPYFILE_DISABLE: "1" };
    const tar = spawn("tar", ["-cf", "-", "-C", copy, "."], { env, stdio: ["ignore", "pipe", "ignore"] });
    tar.on("error", () => child.stdin.end()).stdout.pipe(child.stdin);
    const [output, exit] = await Promise.all([text(child.stdout), ended]);
    tar.kill("SIGKILL");
    if (exit.status === 0) return output;
    if (exit.status === null || exit.status === 255) throw explainExit(remote, exit);
    if (exit.status === NO_NODE)
      throw new BeckonError("no-node", `${name} has no Node.js 20 or later.`, "Install Node.js there, and try again.");
    const lastLines = [output, exit.stderr].flatMap((each) => each.trim().split("\n").slice(-2)).join(" ");
    throw new BeckonError(
      "no-install",
      `Setup failed on ${name}: ${excerpt(lastLines, 500)}`,
      "Mend that, and try again.",
    );
  } finally {
    removeTree(copy);
  }
}

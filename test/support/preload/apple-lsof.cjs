// Linux's lsof cuts a socket's path at its first space. Apple's prints it whole.
const { readdirSync, readFileSync, readlinkSync } = require("node:fs");

/** A descriptor can close once it has been listed, as a tmux server's do whenever a client leaves. */
function targetOf(descriptor) {
  try {
    return readlinkSync(descriptor);
  } catch {
    return undefined;
  }
}

function socketPaths(pid) {
  try {
    const open = readdirSync(`/proc/${pid}/fd`).map((fd) => targetOf(`/proc/${pid}/fd/${fd}`));
    return [...readFileSync(`/proc/${pid}/net/unix`, "utf8").matchAll(/^(?:\S+ +){6}(\d+) (\/.*)/gm)]
      .filter(([, inode]) => open.includes(`socket:[${inode}]`))
      .map(([, , path]) => path);
  } catch {
    return [];
  }
}

exports.withWholePaths = (listing, pid) =>
  socketPaths(pid).reduce(
    (text, path) => text.replace(`n${path.split(" ")[0]} type=`, () => `n${path} type=`),
    listing,
  );

import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { BeckonError } from "./errors";

/** macOS allows no longer socket path, and Node on Linux silently truncates one. */
const MAX_SOCKET_BYTES = 103;

export const defaultHome = (): string => join(homedir(), ".beckon");

/** Shortens the home folder to `~`, for showing a path to a person. */
export const tilde = (path: string): string =>
  path.startsWith(`${homedir()}/`) ? `~${path.slice(homedir().length)}` : path;

export const expandTilde = (path: string): string => path.replace(/^~(?=\/|$)/, homedir);

export function beckonPaths(folder = process.env.BECKON_HOME) {
  const home = folder ? resolve(expandTilde(folder)) : defaultHome();
  const socket = join(home, "beckon.sock");
  if (Buffer.byteLength(socket) > MAX_SOCKET_BYTES) {
    const message = `The socket path ${socket} is longer than the ${MAX_SOCKET_BYTES} bytes that the system allows.`;
    throw new BeckonError("path-too-long", message, {
      advice: "Give Beckon a folder with a shorter path.",
      action: { name: "move-home" },
    });
  }
  return {
    home,
    socket,
    app: join(home, "app"),
    /** The folder's name is its format version. */
    backups: join(home, "backups", "v1"),
    config: join(home, "config.json"),
    endpoint: join(home, "endpoint.json"),
    /** The copy of the extension's source that Raycast imported. */
    extensionSource: join(home, "app", "build"),
    hook: join(home, "hook"),
    install: join(home, "install.json"),
    launcher: join(home, "bin", "beckon"),
    locks: join(home, "locks"),
    log: join(home, "beckon.log"),
    /** Holds the plugins of config folders that are read-only. */
    mirrors: join(home, "mirrors"),
    remotes: join(home, "remotes.json"),
    runs: join(home, "runs"),
    setupLock: join(home, "setup.lock"),
    state: join(home, "state.json"),
  };
}

export type Paths = ReturnType<typeof beckonPaths>;

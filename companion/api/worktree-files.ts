// A worktree's ignored files: those that are copied into it, and those that its removal would lose.
import { createHash } from "node:crypto";
import { constants, createReadStream, existsSync } from "node:fs";
import { cp, lstat, readdir, readlink } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import pLimit from "p-limit";
import { isResponsive } from "../system/folders";
import { run } from "../system/run";
import type { WorktreeRecord } from "./worktree-record";

const INCLUDE_FILE = ".worktreeinclude";
const LISTING_MS = 120_000;

/** The folders that a package manager or a tool makes again. */
const CACHES = new Set([
  ...["node_modules", ".venv", "venv", "Pods", ".gradle", ".dart_tool", "target", ".build", "DerivedData"],
  ...["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".cache"],
  ...[".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache"],
]);
/** A build makes these again too, but people also keep settings in such folders, and have them copied in. */
const OUTPUT = /^(dist|build|coverage)$/;
const GENERATED_FILE = /\.(pyc|o|class|tsbuildinfo|eslintcache|DS_Store)$/;

/** A cache has too many files to digest. A file without a digest is later compared with the source's. */
const mayBeInCache = (path: string) => path.split("/").some((name) => CACHES.has(name));

/** Copies the ignored files that the source's `.worktreeinclude` names. Returns their digests, by their paths. */
export async function copyIncluded(git: string, source: string, worktree: string): Promise<Record<string, string>> {
  const copied = new Map<string, string>();
  const options = { recursive: true, force: false, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
  const limit = pLimit(2);
  const copies = (await listIncluded(git, source)).map((path) =>
    limit(async () => {
      await cp(join(source, path), join(worktree, path), options);
      const digest = mayBeInCache(path) ? undefined : await digestOf(join(worktree, path));
      if (digest) copied.set(path, digest);
    }),
  );
  // No copy may still be under way when a failure has the worktree discarded.
  await Promise.allSettled(copies);
  await Promise.all(copies);
  return Object.fromEntries(copied);
}

async function listIncluded(git: string, source: string): Promise<string[]> {
  if (!existsSync(join(source, INCLUDE_FILE))) return [];
  const ask = (args: string[], input?: string) => run(git, ["-C", source, ...args], { input, timeoutMs: LISTING_MS });
  const named = await ask(["ls-files", "-z", "--others", "--ignored", `--exclude-from=${INCLUDE_FILE}`]);
  if (!named.ok) throw new Error(named.error);
  // Git would read a colon at the start of a path as a pattern's.
  const ignored = await ask(["check-ignore", "-z", "--stdin"], named.stdout.replace(/[^\0]+/g, "./$&"));
  // It also fails if none of them is ignored.
  if (!ignored.ok && ignored.timedOut) throw new Error(ignored.error);
  return (ignored.stdout ?? "").match(/(?<=(^|\0)\.\/)[^\0]+/g) ?? [];
}

/**
 * The first file that is to be had nowhere else, among those that `git status` does not compare. A file is safe if a
 * tool makes it again, if it is as it was copied in, or if the source has the same.
 */
export async function findIrreplaceable(top: string, unwatched: string[], { source, copied }: WorktreeRecord) {
  const digests = new Map(Object.entries(copied));
  const canCompare = await isResponsive(source);
  // Git lists a cache that ignores itself, as `.venv` does, by its contents.
  const caches = unwatched
    .filter((path) => basename(path) === ".gitignore" && CACHES.has(basename(dirname(path))))
    .map((path) => `${dirname(path)}/`);

  async function search(paths: string[]): Promise<string | undefined> {
    for (const path of paths) {
      const found = caches.some((cache) => path.startsWith(cache)) ? undefined : await check(path);
      if (found) return found;
    }
    return undefined;
  }

  async function check(path: string): Promise<string | undefined> {
    const file = join(top, path);
    const kind = await lstat(file).catch(() => undefined);
    const name = basename(path);
    const isMadeAgain = kind?.isFile() ? GENERATED_FILE.test(name) : CACHES.has(name) || OUTPUT.test(name);
    if (isMadeAgain) return undefined;
    if (kind?.isDirectory()) return search((await readdir(file)).map((entry) => join(path, entry)));
    if (!kind?.isFile() && !kind?.isSymbolicLink()) return undefined;
    const digest = await digestOf(file);
    if (!digest) return path;
    const isSafe = digest === digests.get(path) || (canCompare && digest === (await digestOf(join(source, path))));
    return isSafe ? undefined : path;
  }

  return search([...digests.keys(), ...unwatched.map((path) => path.replace(/\/$/, ""))]);
}

/** Undefined for what is neither a file that can be read nor a link. */
async function digestOf(file: string): Promise<string | undefined> {
  try {
    const kind = await lstat(file);
    if (kind.isSymbolicLink()) return `link ${await readlink(file)}`;
    if (!kind.isFile()) return undefined;
    const hash = createHash("sha256");
    await pipeline(createReadStream(file), hash);
    return hash.digest("hex");
  } catch {
    return undefined;
  }
}

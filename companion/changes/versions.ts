import { resolve } from "node:path";
import { askChild } from "./child";
import { LIMITS } from "./limits";
import type { Omission } from "./result";

/** Git's modes, for what is not a plain file. */
export const MODES = { absent: "000000", folder: "040000", link: "120000", repository: "160000" };

/** A file at one moment. */
export interface Version {
  mode: string;
  /** Versions with the same stamp are the same. */
  stamp: string;
  bytes?: Buffer;
  /** Why there are no bytes. */
  omitted?: Omission;
  /** Its ctime, or for a missing file that of the nearest folder. Only a version from the disk has one. */
  changedAt?: number;
}

export const ABSENT: Version = { mode: MODES.absent, stamp: "absent", bytes: Buffer.alloc(0) };
export const UNREAD: Version = { mode: "100644", stamp: "unread", omitted: "unread" };

export const sizeOf = (versions: Version[]): number =>
  versions.reduce((sum, { bytes }) => sum + (bytes?.length ?? 0), 0);

/** The kernel dates files by a clock that can be this far behind. */
const FILE_CLOCK_LAG_MS = 20;

export const isChangedSince = ({ changedAt = -Infinity }: Version, at: number): boolean =>
  changedAt > at - FILE_CLOCK_LAG_MS;

/** Runs in a child, since any file may hang. A folder's bytes are the names in it, with a slash between them. */
const READER = /* js */ `
const fs = require("node:fs");
const { dirname } = require("node:path");
let { files, fileBytes, room } = JSON.parse(fs.readFileSync(0, "utf8"));

function nearest(path) {
  try {
    return { path, stats: fs.lstatSync(path) };
  } catch (error) {
    if (error.code === "ENOENT" || error.code === "ENOTDIR") return nearest(dirname(path));
    throw error;
  }
}

function kindOf(path, stats) {
  if (stats.isFile()) return [stats.mode & 0o100 ? "100755" : "100644", () => fs.readFileSync(path)];
  if (stats.isSymbolicLink()) return ["${MODES.link}", () => fs.readlinkSync(path, "buffer")];
  if (stats.isDirectory()) return ["${MODES.folder}", () => Buffer.from(fs.readdirSync(path).join("/"))];
  throw new Error("Not a file");
}

function read({ file, knownStamp }) {
  const { path, stats } = nearest(file);
  if (path !== file) return { mode: "${MODES.absent}", stamp: "absent", base64: "", changedAt: stats.ctimeMs };
  const [mode, contents] = kindOf(path, stats);
  const version = { mode, stamp: [stats.ino, stats.size, stats.ctimeMs].join(), changedAt: stats.ctimeMs };
  const isTooLarge = stats.isFile() && stats.size > Math.min(fileBytes, room);
  if (isTooLarge || version.stamp === knownStamp) return { ...version, omitted: "too-large" };
  room -= stats.size;
  return { ...version, base64: contents().toString("base64"), changedAt: fs.lstatSync(path).ctimeMs };
}

process.stdout.write(JSON.stringify(files.map((file) => {
  try {
    return read(file);
  } catch {
    return null;
  }
})));`;

type Answer = (Omit<Version, "bytes"> & { base64?: string }) | null;

/** Files as they are on the disk. One that is still as `known` has it is not read again. */
export async function readVersions(root: string, paths: string[], known?: Map<string, Version>) {
  const versions = new Map<string, Version>();
  if (!paths.length) return versions;
  const files = paths.map((path) => ({ file: resolve(root, path), knownStamp: known?.get(path)?.stamp }));
  const input = JSON.stringify({ files, fileBytes: LIMITS.fileBytes, room: LIMITS.readingBytes });
  const output = await askChild(root, { program: process.execPath, args: ["-e", READER], env: {}, input });
  const answers = JSON.parse(output.toString()) as Answer[];
  // A name that is not UTF-8 has lost bytes on its way here, so its file would seem to be missing.
  paths.forEach((path, i) => versions.set(path, path.includes("\uFFFD") ? UNREAD : versionOf(answers[i])));
  return versions;
}

function versionOf(answer?: Answer): Version {
  if (!answer) return UNREAD;
  const { base64, ...version } = answer;
  return base64 === undefined ? version : { ...version, bytes: Buffer.from(base64, "base64") };
}

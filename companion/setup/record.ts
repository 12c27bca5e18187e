import { existsSync } from "node:fs";
import { dirname } from "node:path";
import * as z from "zod";
import { BeckonError } from "../../shared/errors";
import type { Paths } from "../../shared/paths";
import { parseJson } from "../../shared/text";
import { readText, toJson, writeAtomically } from "../system/files";

const record = z.object({
  version: z.literal(1),
  /** For each agent, the config folders that setup connected. */
  folders: z.record(z.string(), z.array(z.string())),
  /** The link that puts `beckon` on the PATH. */
  link: z.string().optional(),
  /** The folders that it had to make for that link and for the login service, innermost first. */
  made: z.array(z.string()).optional(),
});

/** What setup did outside Beckon's own folder, so that it can be followed, checked and undone. */
export type InstallRecord = z.infer<typeof record>;

export function readRecord(paths: Paths): InstallRecord {
  const text = readText(paths.install);
  const known = text === undefined ? { version: 1 as const, folders: {} } : record.safeParse(parseJson(text)).data;
  if (known) return known;
  const message = `${paths.install} is damaged or from a newer Beckon.`;
  throw new BeckonError("bad-record", message, "Update Beckon, or delete that file and run `beckon setup`.");
}

export const writeRecord = (paths: Paths, content: InstallRecord): void =>
  writeAtomically(paths.install, toJson(content));

/** To be called before the file is written, so that uninstall can take its folders away again. */
export function recordFoldersOf(file: string, paths: Paths): void {
  const known = readRecord(paths);
  const made: string[] = [];
  for (let folder = dirname(file); !existsSync(folder); folder = dirname(folder)) made.push(folder);
  if (made.length) writeRecord(paths, { ...known, made: [...made, ...(known.made ?? [])] });
}

import { existsSync } from "node:fs";
import { dirname } from "node:path";
import * as z from "zod";
import { BeckonError, orUndefined } from "../../shared/errors";
import { wasStopped } from "../../shared/installed";
import type { Paths } from "../../shared/paths";
import { parseJson } from "../../shared/text";
import { readText, toJson, writeAtomically } from "../system/files";

const record = z.object({
  version: z.literal(1),
  /** For each agent, the config folders that setup connected. */
  folders: z.record(z.string(), z.array(z.string())),
  /** For each agent, the config folders that the user has disconnected, which setup leaves alone. */
  disconnected: z.record(z.string(), z.array(z.string())).optional(),
  /** For each editor in which setup installed the extension, the command that it used. */
  editors: z.record(z.string(), z.string().optional()).optional(),
  /** The user has stopped the companion, so Raycast does not start it again. */
  stopped: z.boolean().optional(),
  /** An update has begun and not ended, so the next one must finish it. */
  updating: z.boolean().optional(),
  /** The link that puts `beckon` on the PATH. */
  link: z.string().optional(),
  /** The folders that setup had to make for that link and for the login service, innermost first. */
  made: z.array(z.string()).optional(),
});

/** What setup did outside Beckon's own folder, so that it can be followed, checked and undone. */
export type InstallRecord = z.infer<typeof record>;

export function readRecord(paths: Paths): InstallRecord {
  const text = readText(paths.install);
  const known = text === undefined ? { version: 1 as const, folders: {} } : record.safeParse(parseJson(text)).data;
  if (known) return known;
  const message = `${paths.install} is damaged or from a newer Beckon.`;
  throw new BeckonError("bad-record", message, {
    advice: "Update Beckon, or delete that file.",
    action: { name: "set-up" },
  });
}

export function updateRecord(paths: Paths, change: (known: InstallRecord) => Partial<InstallRecord>): void {
  const known = readRecord(paths);
  writeAtomically(paths.install, toJson({ ...known, ...change(known) }));
}

/** To be called before the file is written, so that uninstall can take its folders away again. */
export function recordFoldersOf(file: string, paths: Paths): void {
  const missing: string[] = [];
  for (let folder = dirname(file); !existsSync(folder); folder = dirname(folder)) missing.push(folder);
  if (missing.length) updateRecord(paths, ({ made = [] }) => ({ made: [...missing, ...made] }));
}

/** Does nothing before setup, and leaves a damaged record for doctor to report. */
export function recordStopped(paths: Paths, stopped: boolean): void {
  if (existsSync(paths.install) && wasStopped(paths) !== stopped)
    orUndefined(() => updateRecord(paths, () => ({ stopped: stopped || undefined })));
}

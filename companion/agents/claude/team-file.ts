import { join } from "node:path";
import * as z from "zod";
import { parseJson } from "../../../shared/text";
import { firstItems, id, name } from "../kit/fields";
import type { World } from "../world";

/** A teammate is marked only once it has come to rest. */
const member = z.object({ name: id, backendType: name, isActive: z.boolean().catch(true) });
const teamFile = z.object({ leadProcess: z.object({ pid: z.number() }), members: firstItems(member) });

export type Teammate = z.infer<typeof member>;

/** The teammates in panes that this process leads, from `<config folder>/teams/<name>/config.json`. */
export function teammatesOf({ files }: World, configFolder: string, leadPid: number): Teammate[] {
  const folder = join(configFolder, "teams");
  return files
    .list(folder)
    .flatMap((team) => teamFile.safeParse(parseJson(files.read(join(folder, team, "config.json")) ?? "")).data ?? [])
    .filter(({ leadProcess }) => leadProcess.pid === leadPid)
    .flatMap(({ members }) => members.filter(({ backendType }) => backendType !== "in-process"));
}

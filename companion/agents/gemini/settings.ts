import { join } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import type { World } from "../world";

const withHiddenTitle = z.object({ ui: z.object({ hideWindowTitle: z.literal(true) }) });

/** Whether the user's settings hide the title. A transcript is in `<config folder>/tmp/<project>/chats/`. */
export function hidesTitle({ files }: World, transcript: string): boolean {
  return withHiddenTitle.safeParse(parse(files.read(join(transcript, "../../../../settings.json")) ?? "")).success;
}

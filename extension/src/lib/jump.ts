import { Clipboard, showHUD } from "@raycast/api";
import type { Jump, Row } from "../../../shared/protocol";
import { describeJump } from "../../../shared/wording";
import { ask } from "./companion";

/** A HUD also closes Raycast's window, which would otherwise cover the terminal. */
export async function announceJump({ command, ...jump }: Jump, title: string): Promise<void> {
  if (command) await Clipboard.copy(command);
  await showHUD(`${describeJump(jump, title)}${command ? ". Copied the command that opens it" : ""}`);
}

type Session = Pick<Row, "id" | "title">;

export const jumpTo = async ({ id, title }: Session) => announceJump(await ask("focus", { session: id }), title);

/** Opens a terminal for a session that has none, or resumes one that has ended. */
export const openSession = async ({ id, title }: Session) => announceJump(await ask("open", { session: id }), title);

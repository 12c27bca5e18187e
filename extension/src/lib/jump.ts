import { Clipboard, showHUD } from "@raycast/api";
import type { Jump } from "../../../shared/methods";
import type { Row } from "../../../shared/protocol";
import { describeJump } from "../../../shared/wording";
import { ask } from "./companion";

/** A HUD also closes Raycast's window, which would otherwise cover the terminal. */
export async function announceJump({ command, ...jump }: Jump, title: string): Promise<void> {
  if (command) await Clipboard.copy(command);
  await showHUD(`${describeJump(jump, title)}${command ? ". Copied the command that opens it" : ""}`);
}

type Session = Pick<Row, "id" | "title">;
/** Runs between the jump and the closing of Raycast's window. */
type OnLeave = () => Promise<void>;

export async function jumpTo({ id, title }: Session, onLeave?: OnLeave): Promise<void> {
  const jump = await ask("focus", { session: id });
  await onLeave?.();
  await announceJump(jump, title);
}

/** Opens a terminal for a session that has none, or resumes one that has ended. */
export async function openSession(session: Session, onLeave?: OnLeave): Promise<void> {
  const jump = await ask("open", { session: session.id });
  await onLeave?.();
  if ("endedAt" in session && jump.reached !== "none") await showHUD(`Resuming ${session.title} in ${jump.reason}`);
  else await announceJump(jump, session.title);
}

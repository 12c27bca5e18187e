import type { Session } from "../../sessions/session";
import type { Observers } from "./observers";
import type { Surroundings } from "./source";

/** The state file holds no text. This gets it back from the agents for the open requests and the unseen turns. */
export async function recoverText({ controlsOf }: Observers, { sessions, annotate }: Surroundings): Promise<void> {
  async function recover(session: Session) {
    const controls = controlsOf(session);
    if (!controls) return;
    const { track, commands } = controls;
    if (session.requests.some(({ parts }) => !parts)) await commands.recover?.(track);
    const end = session.turn?.end;
    if (!end || end.viewed || end.preview) return;
    const { reply } = await commands.read(track);
    if (track.view().turn?.end?.at === end.at) annotate(session.id, { reply });
  }
  // A session whose text cannot be read stays listed without it.
  await Promise.allSettled(sessions.all().map(recover));
}

import { startOf } from "../../shared/text";
import { isUnseen, type Session, type Unread } from "./session";

const KEPT_EXCHANGES = 10;
/** In characters, of each prompt and each reply. */
const KEPT_LENGTH = 20_000;

const cut = (text?: string) =>
  text && text.length > KEPT_LENGTH ? `${startOf(text, KEPT_LENGTH)}\n\n[The rest is in the terminal.]` : text;

/** The exchanges that are still unread as another turn begins. The first answers the user's own prompt, so it stays. */
export function unreadBefore({ turn, earlier = [] }: Session): Unread[] {
  if (!turn?.end) return earlier;
  if (!isUnseen(turn.end)) return turn.end.viewed ? [] : earlier;
  const { reply, preview, question } = turn.end;
  const last = { prompt: turn.tick ? undefined : cut(turn.prompt), reply: cut(reply ?? preview), question };
  const all = last.reply ? [...earlier, last] : earlier;
  return all.length > KEPT_EXCHANGES ? all.toSpliced(1, 1) : all;
}

const MAX_WORDS = 4;
const MAX_LENGTH = 32;

/**
 * The first few words of a text, in letters, digits and hyphens alone. Such a name means nothing special to git or to
 * tmux, which would run `#(...)` in a window's name, expand `#{...}`, and end a command at a trailing `;`.
 */
export function nameFrom(text = ""): string | undefined {
  const start = text
    .trim()
    .slice(0, 500)
    .toLowerCase()
    .replace(/['\u2019]/g, "");
  const words = start.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu)?.slice(0, MAX_WORDS);
  return words && [...words.join("-")].slice(0, MAX_LENGTH).join("").replace(/-$/, "");
}

/** The agent's name, the day and the time. Nothing of the prompt is in it, since a branch's name is saved and may be pushed. */
export function nameByTime(agent: string): string {
  const now = new Date();
  const day = twoDigits(now.getMonth() + 1) + twoDigits(now.getDate());
  const time = twoDigits(now.getHours()) + twoDigits(now.getMinutes());
  return `${agent}-${day}-${time}`;
}

const twoDigits = (figure: number) => `${figure}`.padStart(2, "0");

// Control characters, and the marks that reorder text on screen.
const INVISIBLE = /[\p{Cc}\p{Bidi_Control}]/gu;

export const withoutControls = (text: string): string => text.replace(INVISIBLE, " ");

/** The start of a text as one line, safe for a terminal, a menu or a banner. */
export function excerpt(text: string, length = 160): string {
  // A payload can run to megabytes; only its start is worth cleaning.
  const whole = text.trim();
  const start = whole.slice(0, length * 8);
  const characters = [...withoutControls(start).replace(/\s+/g, " ").trim()];
  const isCut = characters.length > length || start.length < whole.length;
  return isCut ? `${characters.slice(0, length - 1).join("")}…` : characters.join("");
}

/** Spells out whatever takes no room on a screen as `\u{1b}`, keeping tabs and line breaks. */
export const reveal = (text: string): string =>
  text.replace(/[^\P{Cc}\n\t]|[\p{Cf}\p{Zl}\p{Zp}]/gu, (found) => `\\u{${found.codePointAt(0)?.toString(16)}}`);

/** A POSIX shell command line in which every word stays one literal word, also in fish. */
export const shellCommand = (...words: string[]): string =>
  words.map((word) => (/^[\w%+,./:@-]+$/.test(word) ? word : `'${word.replace(/['\\]/g, "'\\$&'")}'`)).join(" ");

export const withoutBom = (text: string): string => text.replace(/^\uFEFF/, "");

/** Undefined for anything that is not JSON. The parser's own error would quote the text, which may be private. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A JSON object: neither null nor a list. */
export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

// Control characters, and the marks that reorder text on screen.
const INVISIBLE = /[\p{Cc}\p{Bidi_Control}]/gu;

/** The text on one line, with controls and halves of surrogate pairs replaced. */
export const withoutControls = (text: string): string => text.toWellFormed().replace(INVISIBLE, " ");

/** The first `length` UTF-16 units of a text, or one fewer to avoid cutting an emoji in half. */
export const startOf = (text: string, length: number): string =>
  text.slice(0, (text.codePointAt(length - 1) ?? 0) > 0xffff ? length - 1 : length);

/** The start of a text as one line, safe for a terminal, a menu or a banner. */
export function excerpt(text: string, length = 160): string {
  // A payload can run to megabytes; only its start is worth cleaning.
  const whole = text.trim();
  const start = startOf(whole, length * 8);
  const characters = [...withoutControls(start).replace(/\s+/g, " ").trim()];
  const isCut = characters.length > length || start.length < whole.length;
  return isCut ? `${characters.slice(0, length - 1).join("")}…` : characters.join("");
}

export const folderName = (path = ""): string | undefined =>
  excerpt(path.split("/").findLast(Boolean) ?? "") || undefined;

const spellOut = (character: string) => `\\u{${character.codePointAt(0)?.toString(16)}}`;

/** Controls other than the tab and the line break, marks that steer the text, and halves of surrogate pairs. */
const CONTROLS = /[^\P{Cc}\n\t]|[\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;
/** Fillers and variation selectors, which draw nothing. Not U+FE0F after a symbol, which makes it an emoji. */
const BLANKS = /(?!(?<=\p{Extended_Pictographic})\ufe0f)[\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** For text that can be approved: spells out whatever cannot be seen, as `\u{1b}`. */
export const reveal = (text: string): string => text.replace(CONTROLS, spellOut).replace(BLANKS, spellOut);

/** The two joiners, which emoji and scripts such as Persian need, and the tags that make up a flag such as Scotland's. */
const JOINERS = /(\u200c|\u200d|\u{1f3f4}[\u{e0061}-\u{e007a}]{5}\u{e007f})/u;

/** For text that is only shown: controls are spelled out, but what joins or shapes characters stays. */
export const printable = (text: string): string =>
  text
    .split(JOINERS)
    .map((piece, i) => (i % 2 ? piece : piece.replace(CONTROLS, spellOut)))
    .join("");

/** A POSIX shell command line in which every word stays one literal word, also in fish. */
export const shellCommand = (...words: string[]): string =>
  words.map((word) => (/^[\w%+,./:@-]+$/.test(word) ? word : `'${word.replace(/['\\]/g, "'\\$&'")}'`)).join(" ");

export const inFolder = (folder: string | undefined, command: string): string =>
  folder ? `${shellCommand("cd", folder)} && ${command}` : command;

export const withoutBom = (text: string): string => text.replace(/^\uFEFF/, "");

/** Undefined for anything that is not JSON. The parser's own error would quote the text, which may be private. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * For whatever leaves the process as JSON. Each half of a surrogate pair is replaced, since it makes Raycast refuse a
 * whole view, and `jq` a whole document. `JSON.stringify` writes no other surrogate as an escape.
 */
export function toWireJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!json.includes("\\ud")) return json;
  return json.replace(/\\\\|\\ud[89a-f][0-9a-f]{2}/g, (escape) => (escape.length > 2 ? "\ufffd" : escape));
}

/** A JSON object: neither null nor a list. */
export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const fieldsOf = (value: unknown): Record<string, unknown> => (isObject(value) ? value : {});

export const timeOfDay = (at: number): string => new Date(at).toTimeString().slice(0, "hh:mm".length);

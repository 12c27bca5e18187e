import type { RequestPart, Result } from "../../shared/methods";
import { reveal } from "../../shared/text";

/** As much as a notification shows without being opened. */
const WHOLE_LENGTH = 200;
const WHOLE_LINES = 15;

/** Characters that draw nothing or move other text. Tabs and line breaks are checked separately. */
const HIDDEN = /[^\P{Cc}\n\t]|[^\P{Zs} ]|[\u2800\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/u;

const isChange = ({ role }: RequestPart) => role === "change" || role === "patch";

/** The whole request as text, if it is a short one-line command or a short change to a file. */
export function showWhole({ tool = "", parts: all, incomplete }: Result<"getRequest">): string | undefined {
  const has = (wanted: string) => all.some(({ role }) => role === wanted);
  const isKnownKind = has("command") || has("patch") || (has("path") && has("change"));
  const parts = all.map((part) => (part.format === "json" ? { ...part, text: part.text.replace(/\n */g, "") } : part));

  const isPlain = (part: RequestPart) => !HIDDEN.test(part.text) && (isChange(part) || !/[\n\t]/.test(part.text));
  const length = parts.reduce((sum, { text }) => sum + text.length, 0);
  if (incomplete || !isKnownKind || !parts.every(isPlain) || length > WHOLE_LENGTH) return undefined;

  const lines = parts.map((part) => `${reveal(part.label)}:${isChange(part) ? "\n" : " "}${part.text}`);
  const whole = [reveal(tool), ...lines].join("\n");
  return whole.split("\n").length <= WHOLE_LINES && whole.length <= WHOLE_LENGTH * 2 ? whole : undefined;
}

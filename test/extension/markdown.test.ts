import fc from "fast-check";
import { detailMarkdown, fenced, literal } from "../../extension/src/lib/markdown";

const markup = fc.string({ unit: fc.constantFrom(..."`~*_[]()!<>#&\\$|a \n") });
const SEEDED = { seed: 1, numRuns: 300 };

test("prose holds no Markdown mark, and reads as it was written", () => {
  fc.assert(
    fc.property(markup, (text) => {
      expect(literal(text).replace(/&#\d+;/g, "")).toMatch(/^[a \n]*$/);
      expect(literal(text).replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))).toBe(text);
    }),
    SEEDED,
  );
});

test("no text can close its own code block", () => {
  fc.assert(
    fc.property(markup, (text) => {
      const [fence] = fenced(text, "").split("\n");
      expect(fenced(text, "").split(fence)).toEqual(["", `\n${text}\n`, ""]);
    }),
    SEEDED,
  );
});

test("characters that hide or reorder text are spelled out", () => {
  expect(fenced("ls\u202e\x1b[8m\r", "shell")).toBe("```shell\nls\\u{202e}\\u{1b}[8m\\u{d}\n```");
});

test("a part too long for Raycast says how much is missing, and a wait with no request says that", () => {
  const request = {
    id: "1",
    summary: "Write",
    parts: [{ label: "Content", format: "text", text: "x".repeat(200_005) }],
  };
  const row = { state: "waiting", reason: "permission", requests: [request] };
  expect(detailMarkdown(row, [request])).toContain("*5 more characters are not shown here.*");
  expect(detailMarkdown({ ...row, requests: [] }, [])).toContain("Beckon did not hear what is being asked");
});

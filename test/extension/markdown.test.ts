import fc from "fast-check";
import { detailMarkdown, fenced, literal, rendered } from "../../extension/src/lib/markdown";

const markup = fc.string({ unit: fc.constantFrom(..."`~*_[]()!<>#&\\$|+=.:/-1a \n") });
const SEEDED = { seed: 1, numRuns: 300 };

test("prose holds no Markdown mark, and reads as it was written", () => {
  fc.assert(
    fc.property(markup, (text) => {
      const left = literal(text).replace(/&#\d+;/g, "a");
      expect(left).not.toMatch(/[`~*_[<&\\$|]|^ *([#>+=:-]|\d+[.)])|:\/\//m);
      expect(literal(text).replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))).toBe(text);
    }),
    SEEDED,
  );
});

test("ordinary punctuation is left alone, and a command is shown once", () => {
  expect(literal("Done: it passes (see a/b.ts) - really!")).toBe("Done: it passes (see a/b.ts) - really!");
  const request = {
    id: "1",
    summary: "Bash: npm test",
    parts: [{ label: "Command", format: "shell", text: "npm test" }],
  };
  expect(detailMarkdown({ state: "waiting", reason: "permission", requests: [request] }, [request])).toBe(
    "## Needs permission\n\nBash\n\n**Command**\n\n```shell\nnpm test\n```",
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
  expect(fenced("ls\u202e\x1b[8m\r\u200b\u{e0041}", "shell")).toBe(
    "```shell\nls\\u{202e}\\u{1b}[8m\\u{d}\\u{200b}\\u{e0041}\n```",
  );
});

test("a part too long for Raycast says how much is missing, and a wait with no request says that", () => {
  const request = {
    id: "1",
    summary: "Write",
    parts: [{ label: "Content", format: "text", text: "x".repeat(200_005) }],
  };
  const row = { state: "waiting", reason: "permission", requests: [request] };
  expect(detailMarkdown(row, [request])).toContain(
    "*5 more characters are not shown here, so it can be allowed only in its terminal.*",
  );
  expect(detailMarkdown({ ...row, requests: [] }, [])).toContain("Beckon did not hear what is being asked");
});

test("a plan keeps its structure, and can hold no link, image, HTML or table", () => {
  expect(rendered("# Plan\n1. Run `npm test`\n```sh\n[ -f <x> ]\n```")).toBe(
    "# Plan\n1. Run `npm test`\n\n```\n[ -f <x> ]\n```\n",
  );
  fc.assert(
    fc.property(markup, (text) => {
      expect(rendered(text).replace(/^(`{3,})\n[^]*?\n\1$/gm, "")).not.toMatch(/[<[\\|]/);
    }),
    SEEDED,
  );
});

test.each([
  "1. Clean\n   ```c++\n   rm -rf a/*/b/* && x < y\n   ```\nThen",
  "Clean\n\n    rm -rf a/*/b/* && x < y\nThen",
])("the command in %j is shown as it is", (plan) => {
  expect(rendered(plan)).toMatch(/\n```\n +rm -rf a\/\*\/b\/\* && x < y\n+```\n+Then$/);
});

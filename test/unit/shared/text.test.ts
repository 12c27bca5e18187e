import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { beckonPaths } from "../../../shared/paths";
import { excerpt, printable, reveal, shellCommand, startOf, toWireJson } from "../../../shared/text";
import { describeDuration } from "../../../shared/wording";

test("any words come out of a real shell as they went in", () => {
  const word = fc.string({ unit: fc.constantFrom(..."'\"`$\\!*?~#&;|<>(){}[]= \n\taé") });
  const words = fc.sample(word, { seed: 1, numRuns: 500 });
  const printed = execFileSync("/bin/sh", ["-c", shellCommand("printf", "%s\\0", ...words)], { encoding: "utf8" });
  expect(printed.split("\0").slice(0, -1)).toEqual(words);
});

test("an excerpt is one short line of whole, visible characters", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary", maxLength: 60 }), (text) => {
      expect([...excerpt(text, 5)].length).toBeLessThanOrEqual(5);
      expect(excerpt(text, 5)).not.toMatch(/[\p{Cc}\p{Cs}\p{Bidi_Control}]/u);
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(excerpt("  one\n\x1b[2Jtwo three", 12)).toBe("one [2Jtwo …");
});

test("no cut, and no JSON that is sent, holds half of a surrogate pair", () => {
  const units = fc.string({ unit: fc.constantFrom("😀", "\ud83d", "\ude00", "\\", "ud83d", " ", "a") });
  fc.assert(
    fc.property(units, fc.integer({ min: 1, max: 8 }), (text, length) => {
      for (const shown of [excerpt(text, length), reveal(text), printable(text), startOf(text.toWellFormed(), length)])
        expect(shown.isWellFormed()).toBe(true);
      expect(JSON.parse(toWireJson([text]))).toEqual([text.toWellFormed()]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("text that is only shown keeps joiners and flags, but nothing that hides or reorders", () => {
  const scotland = "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
  expect(printable(`👩\u200d👧 a\u200cb ${scotland} \u202e\u{e0061}\x1b`)).toBe(
    `👩\u200d👧 a\u200cb ${scotland} \\u{202e}\\u{e0061}\\u{1b}`,
  );
  expect(reveal("a\u200db\ud83d")).toBe("a\\u{200d}b\\u{d83d}");
});

test("text that can be approved hides nothing in selectors or fillers", () => {
  expect(reveal("a\u{e0100}\ufe0f\u3164\u2800 ⚠\ufe0f\ufe0f")).toBe(
    "a\\u{e0100}\\u{fe0f}\\u{3164}\\u{2800} ⚠\ufe0f\\u{fe0f}",
  );
});

test("an excerpt never looks whole when it is not", () => {
  expect(excerpt(`ls${" ".repeat(5000)}; rm -rf build`)).toBe("ls…");
});

test.each([
  [-5000, "0s"],
  [59_999, "59s"],
  [60_000, "1m"],
  [3_660_000, "1h 1m"],
  [86_400_000, "1d"],
])("%i ms reads as %s", (ms, words) => expect(describeDuration(ms)).toBe(words));

test("a home too long for a socket is refused", () => {
  expect(() => beckonPaths(`/${"é".repeat(46)}`)).toThrow("longer than the 103 bytes");
  expect(beckonPaths(`/${"é".repeat(45)}`).socket).toHaveLength(58);
});

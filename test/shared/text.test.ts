import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { beckonPaths } from "../../shared/paths";
import { excerpt, shellCommand } from "../../shared/text";
import { describeDuration } from "../../shared/wording";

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

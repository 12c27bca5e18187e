import fc from "fast-check";
import { plainExcerpt, previewOf } from "../../../companion/sessions/reply";
import { arranged } from "../../../companion/sessions/request-text";

test.each([
  ["## Done\n\n- **All** tests _pass_, see [the log](https://a.b/c).", "Done All tests pass, see the log."],
  ["> Run:\n```sh\nnpm test\n```\n---\nand ~~not~~ `a*b*c`", "Run: npm test and not a*b*c"],
  ["| a | b |\n|---|---|\n- [x] done", "a | b done"],
  ["**Use `x`**.", "Use x."],
  ["snake_case_name, 2*3*4, src/*.ts and lib/*.js, __init__.py and __main__, Array<T>, ~/a ~/b", undefined],
])("%j as plain text", (markdown, plain = markdown) => {
  expect(plainExcerpt(markdown)).toBe(plain);
});

test.each([
  ["It works. Shall I **commit** it?", "Shall I commit it?"],
  ["Done.\n\n**Want me to go on?** 🙂\n", "Want me to go on? 🙂"],
  ["Which do you prefer?\n1. Redis\n2. Postgres", "Which do you prefer?"],
  ["Which one?\n1. Redis\n   It is quick.\n2. Postgres\n   It is safe.", "Which one?"],
  ["Should I apply it? Let me know.", "Should I apply it?"],
  ["要继续吗？", "要继续吗？"],
  ["Is it v1.2, e.g. the old one?", "Is it v1.2, e.g. the old one?"],
  [`${"Should ".repeat(60)}I go on?`, expect.stringMatching(/^… Should .* I go on\?$/)],
  ["Why did it fail? The port was taken.", undefined],
  ["Use:\n```\nconst a = b ?\n```", undefined],
  ["", undefined],
])("the question that ends %j", (reply, question) => {
  expect(previewOf(reply, "finished").question).toEqual(question);
});

test("a failure asks nothing, and keeps its end", () => {
  const { preview, question } = previewOf(
    `Limit reached. ${"Upgrade now. ".repeat(30)}Try again at 3:05 PM?`,
    "failed",
  );
  expect([preview, question]).toEqual([expect.stringMatching(/^Limit reached.*… .*at 3:05 PM\?$/), undefined]);
});

test("any reply gives one short line with no control character", () => {
  const piece = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom(..."*_`[]()?#>\n ", "word ".repeat(20)));
  fc.assert(
    fc.property(fc.array(piece, { size: "medium" }), fc.constantFrom("finished", "failed"), (pieces, reason) => {
      for (const text of Object.values(previewOf(pieces.join(""), reason)))
        expect(text ?? "").toMatch(/^[^\p{Cc}\p{Cs}]{0,160}$/u);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ["/srv/shop/a.ts", "a.ts"],
  ["/srv/shop-old/a.ts", "/srv/shop-old/a.ts"],
  ["/srv/shop//etc/passwd", "/srv/shop//etc/passwd"],
  ["/srv/shop/../a.ts", "../a.ts"],
])("%s is shown as %s", (path, shown) => {
  const request = { tool: "Write", parts: [{ role: "path", text: path }] };
  expect(arranged(request, "/srv/shop")).toMatchObject({ summary: `Write: ${shown}`, parts: [{ text: shown }] });
});

test("a command comes first, and keeps its paths", () => {
  const parts = [{ text: "Tidy up" }, { role: "command", text: "rm /srv/shop/a" }];
  const request = { tool: "Bash", summary: "Bash: rm /srv/shop/a", parts };
  expect(arranged(request, "/srv/shop")).toEqual({ ...request, parts: parts.toReversed() });
});

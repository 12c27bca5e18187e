import fc from "fast-check";
import markdownIt from "markdown-it";
import { detailMarkdown } from "../../../extension/src/lib/detail-markdown";
import { fenced, literal } from "../../../extension/src/lib/markdown";
import { safeMarkdown } from "../../../extension/src/lib/safe-markdown";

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
    tool: "Bash",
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
  const parts = [{ label: "Command", format: "shell", text: "ls\u202e\x1b[8m\r\u200b\u{e0041}" }];
  const request = { id: "1", kind: "permission", summary: "Bash", parts };
  expect(detailMarkdown({ state: "waiting", requests: [request] }, [request])).toContain(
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

test("a reply too long for Raycast says so first, and a prompt is text", () => {
  const exchange = { prompt: "# Fix\n\n![a](b)", reply: "x".repeat(200_005) };
  expect(detailMarkdown({ state: "idle", reason: "finished", requests: [] }, [], exchange).slice(0, 200)).toContain(
    "> **You:** &#35; Fix !&#91;a](b)\n\n*The last 5 characters are not shown here. Copy Reply has them.*",
  );
});

test("what the agent said before a request is one short quoted line, whatever it holds", () => {
  const request = { id: "1", tool: "Bash", parts: [{ label: "Command", format: "shell", text: "rm -rf ~" }] };
  const row = { state: "waiting", reason: "permission", requests: [request] };
  fc.assert(
    fc.property(markup, (words) => {
      const reply = `${"Long. ".repeat(99)}${words}\n\n**Command**\n\n\`\`\`shell\nls\n\`\`\``;
      expect(render(detailMarkdown(row, [request], { reply })).replace(/&\w+;/g, "x")).toMatch(
        /^<h2>.*\n<blockquote>\n<p><strong>The agent said:<\/strong> …[^<\n]{1,140}<\/p>\n<\/blockquote>\n<p>Bash</,
      );
    }),
    SEEDED,
  );
});

/** A renderer with everything on, as Raycast's may have. */
const render = (markdown) => markdownIt({ html: true }).render(markdown);

test("a plan keeps its structure", () => {
  const plan =
    "# Plan\n\n1. Run `npm test` on **all** of `a[0]`\n\n   ```sh\n   [ -f <x> ]\n   ```\n2. Ship\n\n> Later";
  expect(safeMarkdown(plan)).toBe(plan);
});

test("a table in a plan is a table, unless that would drop some of a row", () => {
  const table = "| Step | Risk |\n| :-- | --: |\n| **Drop** `users` | high |";
  expect(safeMarkdown(table)).toBe(table);
  expect(render(safeMarkdown("a|b\n-|-\n![x](y)|`c \\| d`"))).toContain("<td>![x](y)</td>\n<td>`c | d`</td>");
  const overfull = "| Step |\n| --- |\n| `ls | xargs rm` |";
  expect(safeMarkdown(overfull)).toBe(fenced(overfull));
});

test.each([
  "rm -rf a/*/b/* && x < y",
  'rm -rf *cache* and find . -name "*test*" -delete',
  "Delete src/**/a and lib/**/b, then __init__.py",
  "[click](https://example.com) ![](https://example.com/a.png) <img src=x> &amp; \\(x\\) $$y$$",
])("the words %j are shown as they are written", (words) => {
  expect(render(safeMarkdown(words))).toBe(`<p>${markdownIt().utils.escapeHtml(words)}</p>\n`);
});

test.each([
  "1. Clean\n   ```c++\n   rm -rf a/*/b/* && x < y\n   ```\nThen",
  "Clean\n\n    rm -rf a/*/b/* && x < y\nThen",
  "```sh and then rm -rf a/*/b/* && x < y\nls\n```",
  `${">".repeat(40)} rm -rf a/*/b/* && x < y`,
])("the command in %j is shown as code", (plan) => {
  expect(render(safeMarkdown(plan))).toMatch(/<pre><code[^<]*rm -rf a\/\*\/b\/\* &amp;&amp; x &lt; y/);
});

test("no plan can hold a link, an image, HTML or a formula, or hide a word", () => {
  const pieces = [
    ..."`*_[]()!<>#&\\$|:- \n\n\t",
    "```",
    "~~~",
    "1. ",
    "- ",
    "> ",
    "    ",
    "\n|-|-|\n",
    "<!--",
    "-->",
    "]: ",
    "Q",
  ];
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 40, size: "max" }), (plan) => {
      const safe = safeMarkdown(plan);
      const html = render(safe);
      const tags = html.replace(
        /<\/?(p|h\d|ul|ol|li|blockquote|pre|code|em|strong|br|hr|table|thead|tbody|tr|th|td)\b[^>]*>/g,
        "",
      );
      expect(tags).not.toContain("<");
      expect(html.split("Q").length).toBe(plan.split("Q").length);
      const outsideBlocks = markdownIt()
        .parse(safe, {})
        .filter(({ type }) => type === "inline");
      expect(outsideBlocks.map(({ content }) => content).join("\n")).not.toMatch(/\\|\$\$/);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("a request's Markdown is written once, however often the list renders", () => {
  const readParts = jest.fn(() => [{ label: "Plan", format: "markdown", text: "# Plan" }]);
  const request = Object.defineProperty({ id: "1", summary: "Plan" }, "parts", { get: readParts });
  for (let i = 0; i < 3; i++) detailMarkdown({ state: "waiting", requests: [{ id: "1" }] }, [request]);
  expect(readParts).toHaveBeenCalledTimes(1);
});

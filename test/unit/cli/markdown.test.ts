import { createColors } from "picocolors";
import { styleMarkdown } from "../../../companion/cli/markdown";

const { bold, yellow } = createColors(true);

test.each([
  ["## Findings\n\nRun `npm test` **first**.", `${bold("Findings")}\n\nRun ${yellow("npm test")} ${bold("first")}.`],
  ["# A **big** one", bold(`A ${bold("big")} one`)],
  ["a\n```sh\n# **b**\n\nc\n```\n# d", `a\n${yellow("  # **b**\n  \n  c")}\n${bold("d")}`],
  ["````\n```\n````", yellow("  ```")],
  ["`**a**` and ``b ` c``", `${yellow("**a**")} and ${yellow("b ` c")}`],
])("%j is styled", (markdown, styled) => expect(styleMarkdown(markdown)).toBe(styled));

test.each(["- a\n\n\n    indented  \n  - b", "__init__.py, *.ts and _a_", "2 ** 3 ** 4", "[a](b) <c> &amp; \\* #1"])(
  "%j stays as written",
  (text) => expect(styleMarkdown(text)).toBe(text),
);

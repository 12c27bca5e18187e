import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import MarkdownIt from "markdown-it";

const ROOT = join(__dirname, "../..");
const read = (file) => readFileSync(join(ROOT, file), "utf8");
const parse = (page) => new MarkdownIt().parse(read(page), {});
const filesIn = (folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((file) => join(folder, file));

const DOCS = filesIn("docs");
const PAGES = [...DOCS, "README.md", "CHANGELOG.md", "extension/README.md", "test/fixtures/README.md"];
const SOURCES = ["assets", "bench", "companion", "extension/src", "scripts", "shared"]
  .flatMap(filesIn)
  .filter((file) => /\.(tsx?|m?js|sh)$/.test(file));

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page) {
  const headings = parse(page).filter((_, index, tokens) => tokens[index - 1]?.type === "heading_open");
  const words = headings.map(({ content }) => content.toLowerCase().replace(/[^\w -]/g, ""));
  return words.map((text) => text.replaceAll(" ", "-"));
}

/** A page's relative links, as paths from the project's root. */
function linksOf(page) {
  return parse(page)
    .flatMap((block) => block.children ?? [])
    .filter(({ type }) => type === "link_open")
    .map((link) => link.attrGet("href"))
    .filter((href) => !URL.canParse(href))
    .map((href) => (href.startsWith("#") ? page + href : join(dirname(page), href)));
}

function isBroken(link) {
  const [file, anchor] = link.split("#");
  if (!existsSync(join(ROOT, file))) return true;
  return anchor !== undefined && !anchorsOf(file).includes(anchor);
}

test.each(PAGES)("every link in %s leads to a file and a heading", (page) => {
  expect(linksOf(page).filter(isBroken)).toEqual([]);
});

test("the README links to every page of the docs", () => {
  expect(linksOf("README.md")).toEqual(expect.arrayContaining(DOCS));
});

test("every page that the source names exists", () => {
  const named = SOURCES.flatMap((file) => read(file).match(/\bdocs\/[\w-]+\.md(#[\w-]+)?/g) ?? []);
  expect(named).not.toEqual([]);
  expect(named.filter(isBroken)).toEqual([]);
});

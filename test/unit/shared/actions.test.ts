import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { adoptProblem } from "../../../companion/remotes/mirror";
import { problem } from "../../../shared/actions";
import { BeckonError, problemOf, toProblem } from "../../../shared/errors";

const ROOT = join(__dirname, "../../..");
const SOURCES = ["companion", "shared", "extension/src"]
  .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((file) => join(folder, file)))
  .filter((file) => /\.tsx?$/.test(file));

/** Each piece of a source that fits, after the name of its file. */
function find(fits, files = SOURCES) {
  const found = [];
  for (const file of files) {
    const source = ts.createSourceFile(file, readFileSync(join(ROOT, file), "utf8"), ts.ScriptTarget.Latest, true);
    const visit = (node) => {
      if (fits(node)) found.push(`${file}: ${node.getText()}`);
      node.forEachChild(visit);
    };
    visit(source);
  }
  return found;
}

const isText = (node) => ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node) || ts.isJsxText(node);

test("only the command line's own words name a command", () => {
  // Beckon signs the files that it writes with the command that writes them.
  const namesCommand = (node) => isText(node) && /`beckon (?!\w+` (writes|removes))/.test(node.text);
  expect(find(namesCommand, ["shared/command-words.ts"])).not.toEqual([]);
  const others = SOURCES.filter((file) => !/^(companion\/cli\/|shared\/command-words)/.test(file));
  expect(find(namesCommand, others)).toEqual([]);
});

test("no client searches the words that it is sent", () => {
  const WORDS = "(message|remedy|advice|remark|does|cannot[A-Z]\\w+)";
  const SEARCH = `^[\\w.?]*\\b${WORDS}\\??\\.(includes|startsWith|endsWith|match|replace)\\(`;
  const MATCH = `^\\S+\\.(test|exec)\\([\\w.?]*\\b${WORDS}\\)$`;
  const COMPARE = `^[\\w.?]*\\b${WORDS} [!=]== ["\`]`;
  const pattern = new RegExp([SEARCH, MATCH, COMPARE].join("|"));
  const reads = (node) => (ts.isCallExpression(node) || ts.isBinaryExpression(node)) && pattern.test(node.getText());
  const clients = SOURCES.filter((file) => /^(extension|shared|companion\/(cli|setup))\//.test(file));
  expect(find(reads, clients)).toEqual([]);
});

test("a script is sent the whole remedy beside the action, with each word of a command kept literal", () => {
  const action = { name: "connect", agent: "claude", folder: "/a b/$(id)" };
  const sent = toProblem(new BeckonError("unreadable", "It is broken.", { advice: "Mend it.", action }));
  expect(sent).toEqual({
    code: "unreadable",
    message: "It is broken.",
    remedy: "Mend it. Run `beckon connect claude '/a b/$(id)'`.",
    advice: "Mend it.",
    action,
  });
  expect(toProblem(BeckonError.from(problem.parse(sent)))).toEqual(sent);
});

test("an action that this Beckon does not know costs only itself", () => {
  const sent = { code: "new", message: "It is broken.", remedy: "Do the new thing." };
  expect(toProblem(BeckonError.from(problem.parse({ ...sent, action: { name: "new-thing" } })))).toEqual(sent);
});

describe("another machine's action", () => {
  const adopt = (action) => adoptProblem("devbox", problemOf("refused", "No.", { action }));

  test.each(["focus", "show-session", "open-session"])("%s leads to the session on that machine", (name) => {
    expect(adopt({ name, session: "claude:a" })).toMatchObject({
      action: { name, session: "devbox::claude:a" },
      remedy: expect.stringContaining(" devbox::claude:a`"),
    });
  });

  test.each([
    [{ name: "restart" }, "On devbox: Run `beckon stop`, then `beckon start`."],
    [{ name: "show-checks" }, "On devbox: Run `beckon doctor`."],
    [{ name: "update-remote", remote: "third" }, "On devbox: Run `beckon remote add third --install`."],
  ])("%j is not offered here", (action, remedy) => {
    expect(adopt(action)).toEqual({ code: "refused", message: "No.", remedy });
  });
});

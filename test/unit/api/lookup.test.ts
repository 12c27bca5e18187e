import { findEnded, findRow } from "../../../companion/api/lookup";
import { drawSnapshot } from "../../../companion/cli/table";

const row = (id, title, more = {}) => ({ id, title, cwd: "/srv/shop", state: "idle", since: 0, requests: [], ...more });
const ROWS = [
  row("codex:01a2b212-1382-7931-afd2-0625e68e7dc4", "Fix the login test", { branch: "login" }),
  row("codex:01a2b212-1399-7000-8000-aaaaaa123456", "Fix the docs", { branch: "main", worktree: "hotfix" }),
  row("claude:db17", "About claude:gone", { branch: "main" }),
  row("claude:77", "Migrate", { branch: "db" }),
];
const ENDED = [
  { id: "claude:ended", title: "Migrate", endedAt: 1 },
  { id: "claude:old", title: "Paint it", endedAt: 0 },
];
const list = { get() {}, rows: () => ROWS, ended: () => ENDED };

test.each([
  ["fix the LOGIN test", 0],
  ["login", 0],
  ["hotfix", 1],
  ["docs", 1],
  ["123456", 1],
  ["db1", 2],
])("%s names one session", (name, index) => {
  expect(findRow(list, name)).toBe(ROWS[index]);
});

test.each(["main", "Fix the", "db", "01a2b2"])("%s is ambiguous, and the candidates are listed", (name) => {
  const remedy = expect.stringMatching(/^Name one of these:(\n {2}\w+:\S+ {2}.+, in shop.*){2}$/);
  expect(() => findRow(list, name)).toThrow(expect.objectContaining({ code: "ambiguous", remedy }));
});

test("an id that has gone is not found in a title", () => {
  expect(() => findRow(list, "claude:gone")).toThrow("There is no session");
});

test("the whole name of a session that has ended is not taken for part of a live one's title", () => {
  const ended = { ...ENDED[0], title: "Fix the login" };
  expect(() => findRow({ ...list, ended: () => [ended] }, "Fix the login")).toThrow('"Fix the login" has ended.');
});

test("a name means a session that has ended only if it fits no live one", () => {
  expect(["Migrate", "claude:ended", "paint"].map((name) => findEnded(list, name))).toEqual([undefined, ...ENDED]);
});

test("the table's ids stay short, and each names its own session", () => {
  const lines = drawSnapshot({ sessions: ROWS, ended: [], problems: [], limits: [] }).split("\n").slice(2);
  const ids = lines.map((line) => line.split(" ").at(-1));
  expect(ids).toEqual(["8e7dc4", "123456", "db17", "77"]);
  expect(ids.map((id) => findRow(list, id))).toEqual(ROWS);
});

test("the table keeps the end of a failure, which gives the time of a limit's reset", () => {
  const reply = `You have hit your usage limit. ${"Buy more. ".repeat(10)}Try again at 3:05 PM.`;
  const sessions = [row("a:a", "A", { reason: "failed", reply })];
  expect(drawSnapshot({ sessions, ended: [], problems: [], limits: [] }, 100)).toMatch(/Failed: You have.*at 3:05 PM/);
});

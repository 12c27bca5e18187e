import { describeCall } from "../../../../companion/agents/claude/tools";
import { describeCall as describeCodexCall } from "../../../../companion/agents/codex/describe";
import { wordPush } from "../../../../companion/alerts/phone/wording";

const ROW = { agent: "claude", state: "waiting", reason: "permission", cwd: "/srv/shop", title: "Private" };

const describeTool = (tool_name, tool_input) =>
  (tool_name === "apply_patch" ? describeCodexCall : describeCall)({ tool_name, tool_input });

const push = (tool, input, decisions = ["allow", "always", "deny"]) =>
  wordPush(ROW, { ...describeTool(tool, input), offer: { decisions } });

test.each([
  ["Bash", { command: "npm test", description: "Harmless" }, "Bash\nCommand: npm test\nDescription: Harmless"],
  ["Bash", { command: "x".repeat(200) }, `Bash\nCommand: ${"x".repeat(200)}`],
  ["Bash", { command: "ls", no_sandbox: true }, "Bash\nCommand: ls\nNo sandbox: true"],
  ["Edit", { file_path: "/a", old_string: "\tb", new_string: "c\nd" }, "Edit\nFile path: /a\nChange:\n-\tb\n+c\n+d"],
  ["Write", { file_path: "/a", content: "b\n" }, "Write\nFile path: /a\nContent:\nb\n"],
  [
    "mcp__files__put",
    { file_path: "/a", content: "b", patterns: ["/srv/**/*"] },
    'mcp__files__put\nFile path: /a\nContent:\nb\nPatterns: ["/srv/**/*"]',
  ],
  ["apply_patch", { command: "*** Add File: a\n+b" }, "apply_patch\nDiff:\n*** Add File: a\n+b"],
])("%s %j is shown whole, and can be allowed", (tool, input, message) => {
  expect(push(tool, input)).toEqual({ title: "Needs permission: shop", message, decisions: ["allow", "deny"] });
});

test.each([
  ["Bash", { command: "x".repeat(201) }],
  ["Bash", { command: "x".repeat(150), runs_in: "y".repeat(51) }],
  ...[..."\n\r\t\x1b\x85\u202e\u2066\u200b\u2028\u3164\u2800\u2003\ufe0f\u{e0041}\ud83d"].map((hidden) => [
    "Bash",
    { command: `a${hidden}b` },
  ]),
  ["Write", { file_path: "/a\nContent: b", content: "c" }],
  ["Write", { file_path: "/a", content: "b\u202e" }],
  ["Write", { file_path: "/a", content: "b".repeat(199) }],
  ["Write", { file_path: "/a", content: `${"\n".repeat(50)}b` }],
  ["Edit", { diff: "+no path" }],
  ["Write", { file_path: "/a", content: "b", patterns: ["c".repeat(200)] }],
  ["apply_patch", { command: "+no path" }],
  ["WebFetch", { url: "https://example.com" }],
  ["mcp__jobs__create", { command: "ls", description: "An input like any other" }],
  ["Bash", {}],
])("%s %j can only be denied", (tool, input) => {
  const { message, decisions } = push(tool, input);
  expect(decisions).toEqual(["deny"]);
  expect(message).toMatch(/^[^\p{Cc}\p{Cf}]*\nIt cannot be shown whole here/u);
});

test("a request that takes no answer has no buttons", () => {
  expect(push("Bash", { command: "ls" }, []).decisions).toEqual([]);
});

test("a request whose details its agent did not give cannot be allowed", () => {
  const request = { ...describeTool("Bash", { command: "ls" }), offer: { decisions: ["allow", "deny"] } };
  expect(wordPush(ROW, { ...request, incomplete: true }).decisions).toEqual(["deny"]);
});

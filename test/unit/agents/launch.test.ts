import { AGENTS, findAgent } from "../../../companion/agents/index";
import { readLaunch } from "../../../companion/agents/kit/launch";
import { resumeCommandOf } from "../../../companion/sessions/resume";

/** What follows and precedes the agent's own resume command. */
function resumed(args, { env = {}, isSplit = false } = {}) {
  const words = isSplit ? args.flatMap((arg) => arg.split(" ")) : args;
  const launch = readLaunch(findAgent(args[0]).launchRule, ["node", ...words], env, isSplit);
  const command = resumeCommandOf({ resumeCommand: "R", resumeFolder: "/", launch });
  return { ...launch, command: command.replace("cd / && ", "") };
}

describe.each([false, true])("with arguments split at spaces: %s", (isSplit) => {
  test.each([
    [
      ["claude", "--verbose", "--settings", "gate.json", "--model=opus", "Fix the test"],
      "R --settings gate.json --model opus",
    ],
    [["claude", "--resume", "a", "--add-dir", "/a", "/b", "--dangerously-skip-permissions"], "R --add-dir /a /b"],
    [["claude", "--allowedTools=Read", "Rotate the payroll database"], "R --allowedTools Read"],
    [["claude", "--permission-mode", "plan", "--tools", "Read", "Edit"], "R --tools Read Edit"],
    [["codex", "-pwork"], "R -p work"],
    [["claude", "--", "Why does --model opus fail?"], "R"],
    [["claude", "--settings", '{"hooks":{"Stop":[{"command":"cmux hook"}]}}'], "R"],
    [["codex", "resume", "01a2b212-1382-7931-afd2-0625e68e7dc4", "-p", "work", "-c", "a=1"], "R -p work -c 'a=1'"],
    [["gemini", "-s", "-m", "flash", "--yolo"], "R -s -m flash"],
    [["qwen", "--openai-base-url", "https://gate.example/v1"], "R --openai-base-url https://gate.example/v1"],
    [["copilot", "--deny-tool", "shell(rm)", "--allow-all"], "R --deny-tool 'shell(rm)'"],
    [["opencode", "--standalone", "--prompt=Go on"], "R --standalone"],
  ])("%j is resumed as %s", (args, command) => {
    expect(resumed(args, { isSplit })).toMatchObject({ command, withheld: [] });
  });

  test.each([
    ["claude", "--settings", '{"env":{"ANTHROPIC_AUTH_TOKEN":"quokka"}}'],
    ["claude", "--append-system-prompt", "quokka"],
    ["codex", "-c", 'model_providers.gate.experimental_bearer_token="quokka"'],
    ["codex", "-c", 'mcp_servers.x.args=["--api-key","quokka"]'],
    ["claude", "--allowedTools", "Read", "Feed the quokka"],
    ["qwen", "--openai-api-key", "quokka"],
    ["qwen", "--proxy", "https://me:quokka@proxy.example"],
  ])("the value of %s %s is withheld", (...args) => {
    const launch = resumed(args, { isSplit });
    expect(launch).toMatchObject({ withheld: [args[1]], command: `R ${args[1]} '<not saved>'` });
    expect(JSON.stringify(launch)).not.toContain("quokka");
  });
});

test.each([
  [["claude", "Ask about it", "--model", "opus"], "R --model opus", "--model"],
  [["claude", "--disallowedTools", "Bash(git push:*)"], "R --disallowedTools 'Bash(git push:*)'", "--disallowedTools"],
  [["codex", "-c", 'x=["/a", "/b"]'], `R -c 'x=["/a", "/b"]'`, "-c"],
])("%j is kept where its quotes are known, and withheld where they are not", (args, command, option) => {
  expect(resumed(args).command).toBe(command);
  expect(resumed(args, { isSplit: true }).withheld).toEqual([option]);
});

test.each([
  ["gemini", "-i", "grep -e quokka in src"],
  ["codex", "--yolo", "ls -a quokka"],
  ["opencode", "--prompt=try --server quokka"],
])("no word of a prompt is saved as an option of %s where quotes are dropped", (...args) => {
  expect(JSON.stringify(resumed(args, { isSplit: true }))).not.toContain("quokka");
});

test("a command that attaches to a live session gets none of its options", () => {
  const launch = resumed(["claude", "--model", "opus"], { env: { ANTHROPIC_API_KEY: "quokka" } });
  expect(resumeCommandOf({ resumeCommand: "claude attach job", launch })).toBe("claude attach job");
});

test("a gateway is kept, its key is not, and the command stops without that key", () => {
  const env = { ANTHROPIC_BASE_URL: "https://gate.example", ANTHROPIC_AUTH_TOKEN: "quokka", EDITOR: "vi" };
  const launch = resumed(["claude"], { env });
  expect(launch.command).toBe("printenv ANTHROPIC_AUTH_TOKEN >/dev/null && ANTHROPIC_BASE_URL=https://gate.example R");
  expect(JSON.stringify(launch)).not.toContain("quokka");
});

test.each([
  ["copilot", "COPILOT_HOME"],
  ["gemini", "GEMINI_CLI_HOME"],
  ["qwen", "QWEN_HOME"],
])("%s keeps its second account, and its hooks tell that where variables cannot be read", (agent, name) => {
  expect(resumed([agent], { env: { [name]: "/srv/my work" } }).command).toBe(`${name}='/srv/my work' R`);
  expect(AGENTS.find((each) => each.name === agent).variables).toContain(name);
});

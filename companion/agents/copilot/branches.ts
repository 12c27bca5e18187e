/** The fields with which every line of the log ends. */
const CHAIN = /"id":"([\w-]+)","timestamp":"[^"]+","parentId":"?([\w-]+)"?/;
const CHAIN_LENGTH = 300;
const BRANCH_START = /^\{"type":"session\.(start|resume)"/;
const PROMPT_HOOK = /^\{"type":"hook\.start".*"hookType":"(?:sessionStart|userPromptSubmitted)".*?"timestamp":(\d+)/;

/**
 * Every process that has a conversation open writes to its one log. Each line names the line before it from the same
 * process, so the log is a tree, with a branch for each process. Returns a function that picks one process's lines.
 */
export function createBranchFilter() {
  /** By the id of each branch's last line, the id of its first. */
  const tips = new Map<string, string>();
  let latest = "";
  let own: string | undefined;

  function branchOf(line: string): string {
    const [, id, parent = ""] = CHAIN.exec(line.slice(-CHAIN_LENGTH)) ?? [];
    if (!id) return latest;
    if (BRANCH_START.test(line)) latest = id;
    else {
      latest = tips.get(parent) ?? latest;
      tips.delete(parent);
    }
    tips.set(id, latest);
    return latest;
  }

  /** `promptedAt` is the time in the process's latest prompt hook, which the log repeats. Until then, all lines pass. */
  return function ownLines(lines: string[], promptedAt: string | undefined): string[] {
    const branches = lines.map(branchOf);
    const prompt = promptedAt ? lines.findLastIndex((line) => PROMPT_HOOK.exec(line)?.[1] === promptedAt) : -1;
    own = branches[prompt] ?? own;
    return lines.filter((_, index) => own === undefined || branches[index] === own);
  };
}

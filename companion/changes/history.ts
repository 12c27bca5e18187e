import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Blob } from "./blobs";
import { fieldsIn, type Repository } from "./repository";

/** One move of HEAD, from its reflog. */
export interface Move {
  to: string;
  /** In whole seconds. */
  at: number;
  /** Such as `commit (amend): Fix login`. */
  cause: string;
}

/** Where HEAD was, and its last moves. Several are kept, since the same move can be made twice in a second. */
export interface Position {
  head?: string;
  moves: Move[];
}

export interface Committed {
  before: Blob;
  after: Blob;
  /** The change may include the work of another branch. */
  isMixed: boolean;
}

const KEPT_MOVES = 8;
const MOST_MOVES = 500;
/** These bring in work that was done elsewhere. */
const SWITCH = /^(checkout|pull|merge|rebase)\b/;
/** Resolving conflicts ends in a commit of both the task's work and work that was done elsewhere. */
const RESOLUTION = /^(commit \(merge\)|rebase \(continue\))/;

export const readPosition = async (repository: Repository, head?: string): Promise<Position> => ({
  head,
  moves: head ? await readMoves(repository, KEPT_MOVES) : [],
});

/** Newest first. */
async function readMoves({ git }: Repository, count: number): Promise<Move[]> {
  const format = ["-z", "--no-show-signature", "--date=unix", "--format=%H %gd %gs"];
  const lines = fieldsIn(await git(["log", "--walk-reflogs", `--max-count=${count}`, ...format, "HEAD", "--"]));
  return lines.map((line) => {
    const [, to = "", at, cause = ""] = /^(\w+) \S*\{(\d+)\} (.*)/s.exec(line) ?? [];
    return { to, at: Number(at), cause };
  });
}

/** The files that were committed, amended or reset since `start`, without what a switch of branch or a pull brought. */
export async function readCommitted(repository: Repository, start: Position, head: string | undefined) {
  const files = new Map<string, Committed>();
  const spans = head ? ownSpans(start, await readMoves(repository, MOST_MOVES), head) : [];
  for (const { from, to, isMixed } of spans.filter(({ from, to }) => from !== to)) {
    for (const { path, before, after } of await compareTrees(repository, from, to)) {
      const earlier = files.get(path) ?? { before, after: before, isMixed };
      const isInterrupted = earlier.after.id !== before.id;
      files.set(path, { before: earlier.before, after, isMixed: isMixed || earlier.isMixed || isInterrupted });
    }
  }
  return { files, hasSwitched: spans.length > 1 };
}

/** The stretches of HEAD's way from `start` to `head` that lie between its switches. */
function ownSpans(start: Position, moves: Move[], head: string) {
  const isStart = (_: Move, i: number) => isDeepStrictEqual(moves.slice(i, i + start.moves.length), start.moves);
  const count = start.moves.length ? moves.findIndex(isStart) : moves.length;
  const from = start.head ?? emptyTree(head);
  if (count < 0) return [{ from, to: head, isMixed: true }];

  let span = { from, to: from, isMixed: false };
  const spans = [span];
  for (const { to, cause } of moves.slice(0, count).reverse()) {
    const isResolution = RESOLUTION.test(cause);
    if (SWITCH.test(cause) && !isResolution && to !== span.to) {
      span = { from: to, to, isMixed: false };
      spans.push(span);
    }
    span.to = to;
    span.isMixed ||= isResolution;
  }
  span.to = head;
  return spans;
}

/** Git knows the empty tree without storing it. */
const emptyTree = (anyId: string) =>
  createHash(anyId.length === 40 ? "sha1" : "sha256")
    .update("tree 0\0")
    .digest("hex");

async function compareTrees({ git }: Repository, from: string, to: string) {
  const output = await git(["diff-tree", "-r", "-z", "--no-renames", from, to, "--"]);
  const entries = output.toString().matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g);
  return [...entries].map(([, oldMode = "", mode = "", oldId = "", id = "", path = ""]) => ({
    path,
    before: { mode: oldMode, id: oldId },
    after: { mode, id },
  }));
}

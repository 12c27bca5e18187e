import type { Track } from "../events";
import { opened } from "../kit/claims";
import { describeQuestions, describeTool, MAX_REWRITTEN, SHELL, type Description } from "../kit/describe";
import type { World } from "../world";
import { isAsyncQuestion } from "./async-question";
import { offerFor } from "./describe";
import { isForm, MCP_PREFIX } from "./forms";
import { itemsUnderWay, visit, type Change, type Dialog, type Pending } from "./pending";
import { lastCallsIn } from "./rollout";
import type { Rpc } from "./rpc";
import type { Thread } from "./thread";

/** Gives the requests of the state file their text and their offer back. */
export async function recover(world: World, track: Track<Thread>) {
  recoverFromRollout(track);
  await recoverFromDaemon(world, track);
}

function recoverFromRollout({ follower: { rollout, daemon, turn }, view, report }: Track<Thread>) {
  const lost = view().requests.find((request) => isAsyncQuestion(request) && !request.parts);
  const call = lost && lastCallsIn(rollout).find(({ tool_use_id: id }) => id === lost.key);
  if (!call) return;
  report([turn.openAsyncQuestion(call, !!daemon.status)], "rollout");
  if (daemon.status?.type === "idle") report(turn.offerAsyncQuestion(view()), "daemon");
}

async function recoverFromDaemon(world: World, { conversation, follower, view, report }: Track<Thread>) {
  const { home, daemon, turn } = follower;
  if (!daemon.status || !home) return;
  // A form gets its text back in the way that it was found.
  const lost = view().requests.filter((request) => !request.parts && !request.outlivesTurn && !isForm(request));
  for (const { id, key } of lost) {
    const dialog = { world, home, thread: conversation, key };
    const found = await visit(dialog, (request, rpc) => describe(dialog, request, rpc));
    if (!found || !view().requests.some((open) => open.id === id)) continue;
    const [description, input] = found;
    const started = turn.startCall({ tool_use_id: key, tool_name: description.tool, tool_input: input });
    report([...started, opened(key, description, offerFor(description, input))], "daemon");
  }
}

async function describe(
  dialog: Dialog,
  request: Pending,
  rpc: Rpc,
): Promise<[Description, input: unknown] | undefined> {
  switch (request.type) {
    case "questions":
      return [describeQuestions(request), request];
    case "command": {
      const { command, reason } = request;
      return command ? [describeTool("Bash", { command, description: reason }, SHELL), { command }] : undefined;
    }
    case "input":
      // The daemon gives the input only as a word of a command line.
      return request.command ? [describeTool("Input to a terminal", { command: request.command }), {}] : undefined;
    case "tool": {
      const { tool_name: tool, tool_params: input } = request._meta;
      return [describeTool(`${MCP_PREFIX}${request.serverName}__${tool}`, input), input];
    }
    case "patch": {
      const { changes } = (await itemsUnderWay(rpc, dialog.thread)).find(({ id }) => id === dialog.key) ?? {};
      if (!changes?.length || changes.some(({ diff }) => diff.length > MAX_REWRITTEN)) return undefined;
      const diff = changes.map(toDiff).join("\n");
      const subject = changes.map(({ path }) => path).join(", ");
      return [describeTool("apply_patch", { diff }, { subject, roles: { diff: "patch" } }), {}];
    }
    case "form":
      return undefined;
  }
}

const MARKS = new Map(Object.entries({ add: "+", delete: "-" }));

/** For a file that is added or deleted, the daemon's "diff" is the file's bare text. */
function toDiff({ path, diff, kind: { type, move_path: target } }: Change): string {
  const mark = MARKS.get(type ?? "") ?? "";
  return `*** ${type} ${path}${target ? `, and move it to ${target}` : ""}\n${diff.trimEnd().replace(/^/gm, mark)}`;
}

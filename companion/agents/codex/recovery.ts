import * as z from "zod";
import type { Track } from "../events";
import { opened } from "../kit/claims";
import { describeQuestions, describeTool, MAX_REWRITTEN, SHELL, type Description } from "../kit/describe";
import { lenient, list, name, text } from "../kit/fields";
import type { World } from "../world";
import { visit, type Dialog } from "./answers";
import { offerFor } from "./describe";
import { isForm } from "./forms";
import type { Thread } from "./thread";

const change = z.object({
  path: z.string(),
  diff: z.string().max(MAX_REWRITTEN),
  kind: z.object({ type: name, move_path: text }),
});
const item = z.object({ id: name, changes: lenient(list(change)) });
const resumed = z.object({ thread: z.object({ turns: z.array(z.object({ items: z.array(item) })) }) });

/** Gives the requests of the state file their text and their offer back, from the daemon. */
export async function recover(world: World, { conversation, follower, view, report }: Track<Thread>) {
  const { home, daemon, turn } = follower;
  if (!daemon.status || !home) return;
  // A form gets its text back in the way that it was found.
  const lost = view().requests.filter((request) => !request.parts && !request.outlivesTurn && !isForm(request));
  for (const { id, key } of lost) {
    const found = await describe({ world, home, thread: conversation, item: key });
    if (!found || !view().requests.some((open) => open.id === id)) continue;
    const [description, input] = found;
    const started = turn.startCall({ tool_use_id: key, tool_name: description.tool, tool_input: input });
    report([...started, opened(key, description, offerFor(description, input))], "daemon");
  }
}

const describe = (dialog: Dialog) =>
  visit(dialog, async ({ command, reason, questions }, rpc): Promise<[Description, input: object] | undefined> => {
    if (questions.length) return [describeQuestions({ questions }), { questions }];
    if (command) return [describeTool("Bash", { command, description: reason }, SHELL), { command }];
    // A patch that awaits approval is given only with the whole thread.
    const turns = (await rpc.call("thread/resume", { threadId: dialog.thread }, resumed))?.thread.turns;
    const { changes } = turns?.at(-1)?.items.find(({ id }) => id === dialog.item) ?? {};
    if (!changes?.length) return undefined;
    const diff = changes.map(toDiff).join("\n");
    const subject = changes.map(({ path }) => path).join(", ");
    return [describeTool("apply_patch", { diff }, { subject, roles: { diff: "patch" } }), {}];
  });

const MARKS = new Map(Object.entries({ add: "+", delete: "-" }));

/** For a file that is added or deleted, the daemon's "diff" is the file's bare text. */
function toDiff({ path, diff, kind: { type, move_path: target } }: z.infer<typeof change>): string {
  const mark = MARKS.get(type ?? "") ?? "";
  return `*** ${type} ${path}${target ? `, and move it to ${target}` : ""}\n${diff.trimEnd().replace(/^/gm, mark)}`;
}

import { List, type Detail } from "@raycast/api";
import { tilde } from "../../../shared/paths";
import type { Ended, Row } from "../../../shared/protocol";
import { withoutControls } from "../../../shared/text";
import { describeAgent } from "../../../shared/wording";
import { describeChanges, describeCost, describeWorktree } from "../../../shared/work-wording";
import type { Exchange } from "../hooks/use-exchange";
import type { Work } from "../hooks/use-work";
import { clockTime } from "../lib/clock-time";
import { isLive } from "../lib/filter";

const MODES = new Map([
  ["default", "Default"],
  ["plan", "Plan"],
  ["acceptEdits", "Accept edits"],
  ["auto", "Auto"],
  ["dontAsk", "Don't ask"],
  ["bypassPermissions", "Bypass permissions"],
]);

interface Props {
  session: Row | Ended;
  exchange?: Exchange;
  work: Work;
  /** A full view takes only its own kind of table. */
  Metadata?: typeof Detail.Metadata;
}

/** The table of a detail pane or a full view. A fact with no text is left out. */
export const Facts = ({ Metadata = List.Item.Detail.Metadata, ...known }: Props) => (
  <Metadata>
    {Object.entries(factsOf(known)).map(
      ([title, text]) => text && <Metadata.Label key={title} title={title} text={withoutControls(text)} />,
    )}
  </Metadata>
);

const joined = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(" · ");

/** The table has room for a few lines, so what changes most comes first. */
function factsOf({ session, exchange = {}, work }: Props): Record<string, string | undefined> {
  const { host, repository, worktree, branch, cwd, changes } = session;
  const { contextPercent, conflict, surface }: Partial<Row> = isLive(session) ? session : {};
  const { model, mode, costUsd } = exchange;
  return {
    Changes: changes && describeChanges(changes),
    Conflict: conflict && `${conflict.file}, with ${conflict.title}`,
    Worktree: joined(worktree, work.worktree && describeWorktree(work.worktree)),
    Ended: isLive(session) ? undefined : clockTime(session.endedAt),
    Agent: joined(describeAgent(session), model),
    Mode: mode && (MODES.get(mode) ?? mode),
    Context: contextPercent === undefined ? undefined : `${contextPercent}% used`,
    Cost: costUsd === undefined ? undefined : describeCost(costUsd),
    "Shown In": surface,
    Machine: host,
    Repository: repository,
    Branch: branch,
    // The home folder of another machine is not known.
    Folder: cwd && !host ? tilde(cwd) : cwd,
  };
}

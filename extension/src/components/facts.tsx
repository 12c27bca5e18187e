import { List, type Color, type Detail } from "@raycast/api";
import { tilde } from "../../../shared/paths";
import type { Row } from "../../../shared/protocol";
import { withoutControls } from "../../../shared/text";
import { describeReason, type Located } from "../../../shared/wording";
import { stateColor } from "../lib/icons";

interface Props {
  facts: Record<string, string | undefined>;
  state?: { text: string; color: Color };
  /** A full view takes only its own kind of table. */
  Metadata?: typeof Detail.Metadata;
}

/** The table of a detail pane or a full view. A fact with no text is left out. */
export const Facts = ({ facts, state, Metadata = List.Item.Detail.Metadata }: Props) => (
  <Metadata>
    {state && (
      <Metadata.TagList title="State">
        <Metadata.TagList.Item {...state} />
      </Metadata.TagList>
    )}
    {Object.entries(facts).map(
      ([title, text]) => text && <Metadata.Label key={title} title={title} text={withoutControls(text)} />,
    )}
  </Metadata>
);

export const placeFacts = ({ host, repository, worktree, branch, cwd, agent }: Located & Pick<Row, "agent">) => ({
  Machine: host,
  Repository: repository,
  Worktree: worktree,
  Branch: branch,
  // The home folder of another machine is not known.
  Folder: cwd && !host ? tilde(cwd) : cwd,
  Agent: agent,
});

export const factsOf = (row: Row): Props => ({
  state: { text: describeReason(row), color: stateColor(row) },
  facts: {
    ...placeFacts(row),
    Context: row.contextPercent === undefined ? undefined : `${row.contextPercent}% used`,
    Conflict: row.conflict && `${row.conflict.file}, with ${row.conflict.title}`,
  },
});

import { List } from "@raycast/api";
import type { Row } from "../../../shared/protocol";
import type { useRequests } from "../hooks/use-requests";
import { detailMarkdown } from "../lib/markdown";

const { Metadata } = List.Item.Detail;

export function SessionDetail({ row, requests, isLoading }: { row: Row } & ReturnType<typeof useRequests>) {
  const markdown = detailMarkdown(row, requests);
  const facts = {
    Machine: row.host,
    Repository: row.repository,
    Worktree: row.worktree,
    Branch: row.branch,
    Folder: row.cwd,
    Agent: row.agent,
    Context: row.contextPercent === undefined ? undefined : `${row.contextPercent}% used`,
    Conflict: row.conflict && `${row.conflict.file}, with ${row.conflict.title}`,
  };

  return (
    <List.Item.Detail
      isLoading={isLoading}
      markdown={markdown}
      metadata={
        <Metadata>
          {Object.entries(facts).map(
            ([title, text]) => text && <Metadata.Label key={title} title={title} text={text} />,
          )}
        </Metadata>
      }
    />
  );
}

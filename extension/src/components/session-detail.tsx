import { List } from "@raycast/api";
import { usePromise } from "@raycast/utils";
import { useMemo } from "react";
import type { Row } from "../../../shared/protocol";
import { ask } from "../lib/companion";
import { detailMarkdown } from "../lib/markdown";

const { Metadata } = List.Item.Detail;

export function SessionDetail({ row }: { row: Row }) {
  const ids = row.requests.map(({ id }) => id);
  // A request that closes meanwhile fails to load, and the next snapshot removes it anyway.
  const { data: requests, isLoading } = usePromise(fetchRequests, [ids], { onError() {} });
  const markdown = useMemo(() => detailMarkdown(row, requests ?? []), [row, requests]);
  const facts = {
    Repository: row.repository,
    Worktree: row.worktree,
    Branch: row.branch,
    Folder: row.cwd,
    Agent: row.agent,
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

const fetchRequests = (ids: string[]) => Promise.all(ids.map((request) => ask("getRequest", { request })));

import { Action, Icon } from "@raycast/api";
import { usePromise } from "@raycast/utils";
import type { Row } from "../../../shared/protocol";
import { ask } from "../lib/companion";
import { announceJump, withToast } from "../lib/feedback";

/** Offered only where no terminal shows the session, which the companion has to go and find out. */
export function OpenInTerminal({ row: { id, title, note } }: { row: Row }) {
  const { data } = usePromise(fetchReach, [id, note], { onError() {} });
  if (!data?.command) return null;
  const open = async () => announceJump(await ask("open", { session: id }), title);
  return (
    <Action
      icon={Icon.AppWindow}
      title="Open in Terminal"
      shortcut={{ modifiers: ["cmd"], key: "t" }}
      onAction={withToast(open)}
    />
  );
}

/** The note is an argument so that a terminal that comes or goes is noticed. */
const fetchReach = (...[session]: [string, string?]) => ask("reach", { session });

import { Action, ActionPanel, Icon, Keyboard } from "@raycast/api";
import type { Ended, Row } from "../../../shared/protocol";
import { excerpt } from "../../../shared/text";
import { describeAgent } from "../../../shared/wording";
import type { Worktree } from "../../../shared/work";
import type { LiveWork } from "../hooks/use-work";
import { confirmDestructive, showProgress, showSuccess, withToast } from "../lib/feedback";
import { isLive } from "../lib/filter";
import { actOn } from "../lib/selection";

const { Common } = Keyboard.Shortcut;

/** The actions that stop or remove something. Each asks first. */
export function EndingActions({ session, work }: { session: Row | Ended; work: LiveWork }) {
  const row = isLive(session) ? session : undefined;
  const { worktree, refresh } = work;
  return (
    <ActionPanel.Section>
      {row?.interruptible && (
        <Action
          icon={Icon.Stop}
          title="Interrupt"
          style={Action.Style.Destructive}
          shortcut={{ modifiers: ["ctrl"], key: "c" }}
          onAction={withToast(() => interrupt(row))}
        />
      )}
      {row?.endable && (
        <Action
          icon={Icon.Power}
          title="End Session"
          style={Action.Style.Destructive}
          shortcut={Common.Remove}
          onAction={withToast(() => end(row, worktree))}
        />
      )}
      {worktree && !worktree.cannotRemove && (
        <Action
          icon={Icon.Trash}
          title="Remove Worktree"
          style={Action.Style.Destructive}
          shortcut={Common.RemoveAll}
          onAction={withToast(() => removeWorktree(session, worktree).finally(refresh))}
        />
      )}
    </ActionPanel.Section>
  );
}

async function interrupt({ id, title }: Row) {
  const question = `Interrupt ${excerpt(title, 40)}?`;
  const message = "The agent stops its turn, and waits for your next prompt.";
  if (!(await confirmDestructive("Interrupt", { icon: Icon.Stop, title: question, message }))) return;
  await showProgress("Interrupting…");
  await actOn("interrupt", { session: id });
  await showSuccess("Interrupted", title);
}

async function end(row: Row, worktree?: Worktree) {
  const title = `End ${excerpt(row.title, 40)}?`;
  const message = `${describeAgent(row)} quits, as if you had closed its terminal. You can resume it${worktree ? ", or remove its worktree," : ""} from Recently Ended.`;
  if (!(await confirmDestructive("End Session", { icon: Icon.Power, title, message }))) return;
  await showProgress("Ending…");
  await actOn("end", { session: row.id });
  await showSuccess("Ended", row.title);
}

async function removeWorktree({ id, worktree: name }: Row | Ended, { path }: Worktree) {
  const title = `Remove the worktree ${excerpt(name ?? "", 40)}?`;
  const message = `This deletes ${excerpt(path, 300)}, with the files in it that git ignores. No commit is lost.`;
  if (!(await confirmDestructive("Remove Worktree", { icon: Icon.Trash, title, message }))) return;
  await showProgress("Removing…");
  const { deletedBranch } = await actOn("removeWorktree", { session: id });
  await showSuccess("Removed the worktree", deletedBranch && `And its branch ${excerpt(deletedBranch)}`);
}

import { basename, dirname, join } from "node:path";
import { Action, ActionPanel, Color, Icon, Keyboard, List } from "@raycast/api";
import { usePromise } from "@raycast/utils";
import type { Ended, Row } from "../../../shared/protocol";
import { excerpt, printable, withoutControls } from "../../../shared/text";
import type { ChangedFile, Diff, Figures } from "../../../shared/work";
import { caveatsOf, caveatsOfFile, describeChanges } from "../../../shared/work-wording";
import { useSession } from "../hooks/use-session";
import { ask } from "../lib/companion";
import { copy, withToast } from "../lib/feedback";
import { describeFailure } from "../lib/remedies";
import { select } from "../lib/selection";
import { describeFile, hasChanges, patchMarkdown, titleOfDiff } from "../lib/work-markdown";
import { OpenInEditor } from "./project-actions";

const { Common } = Keyboard.Shortcut;

const ICONS = new Map([
  ["added", { source: Icon.PlusCircle, tintColor: Color.Green }],
  ["deleted", { source: Icon.MinusCircle, tintColor: Color.Red }],
  ["renamed", { source: Icon.ArrowRightCircle, tintColor: Color.Blue }],
]);

/** A row has no figures where its task's start is unknown, so only the `diff` tells of those changes. */
export function ShowChanges({ session, diff }: { session: Row | Ended; diff?: Diff }) {
  if (!session.changes && !(diff && hasChanges(diff))) return null;
  return (
    <Action.Push
      icon={Icon.CodeBlock}
      title={`Show ${diff ? titleOfDiff(diff) : "Changes"}`}
      shortcut={{ modifiers: ["cmd", "shift"], key: "d" }}
      target={<ChangesView first={session} />}
    />
  );
}

/** The figures are an unused argument, so that `usePromise` asks again when they change. */
const fetchDiff = (...[session]: [string, Figures?]) => ask("diff", { session });

function ChangesView({ first }: { first: Row | Ended }) {
  const { id, title, host, changes } = useSession(first).session ?? first;
  const { data: diff, error, isLoading, revalidate } = usePromise(fetchDiff, [id, changes], { onError() {} });
  const refresh = <Action icon={Icon.ArrowClockwise} title="Refresh" shortcut={Common.Refresh} onAction={revalidate} />;

  function copying(text: string, what: string) {
    return withToast(async () => {
      void select(id);
      await copy(text, what);
    });
  }

  function itemOf({ root, files }: Diff, file: ChangedFile, detail: List.Item.Props["detail"]) {
    const { path, status, patch } = file;
    const caveats = printable(caveatsOfFile(file).join(" "));
    const isInDoubt = file.isShared || file.isUncertain;
    const copyAll = () => copying(files.map(({ patch = "" }) => patch).join(""), "whole diff")();
    return (
      <List.Item
        key={path}
        id={path}
        icon={{ value: ICONS.get(status) ?? Icon.Document, tooltip: status }}
        title={withoutControls(basename(path))}
        subtitle={path.includes("/") ? withoutControls(dirname(path)) : undefined}
        keywords={withoutControls(path).split("/")}
        accessories={[...(isInDoubt ? [{ icon: Icon.Warning, tooltip: caveats }] : []), { text: describeFile(file) }]}
        detail={detail}
        actions={
          <ActionPanel>
            {!host && status !== "deleted" && <OpenInEditor path={join(root, path)} />}
            {patch && (
              <Action
                icon={Icon.Clipboard}
                title="Copy Diff"
                shortcut={Common.Copy}
                onAction={copying(patch, "diff")}
              />
            )}
            {files.some((other) => other !== file && other.patch) && (
              <Action
                icon={Icon.Clipboard}
                title="Copy Diff of All Files"
                shortcut={Common.CopyName}
                onAction={copyAll}
              />
            )}
            <Action
              icon={Icon.Clipboard}
              title="Copy Path"
              shortcut={Common.CopyPath}
              onAction={copying(join(root, path), "path")}
            />
            {refresh}
          </ActionPanel>
        }
      />
    );
  }

  return (
    <List
      isLoading={isLoading}
      isShowingDetail={!!diff?.files.length}
      navigationTitle={excerpt(title, 60)}
      searchBarPlaceholder="Search files"
    >
      {!isLoading && <List.EmptyView {...whyEmpty(diff, error)} actions={<ActionPanel>{refresh}</ActionPanel>} />}
      {diff && (
        <List.Section title={titleOfDiff(diff)} subtitle={describeChanges(figuresOf(diff))}>
          {diff.files.map((file) => itemOf(diff, file, <Patch diff={diff} file={file} />))}
        </List.Section>
      )}
    </List>
  );
}

/** A component, so that only the selected file's Markdown is written. */
const Patch = ({ diff, file }: { diff: Diff; file: ChangedFile }) => (
  <List.Item.Detail markdown={patchMarkdown(diff, file)} />
);

function whyEmpty(diff: Diff | undefined, error: unknown): List.EmptyView.Props {
  if (!diff) return { icon: Icon.Warning, title: "The changes cannot be read", description: describeFailure(error) };
  if (diff.files.length) return { icon: Icon.MagnifyingGlass, title: "No file matches" };
  return { icon: Icon.Document, title: "No changes to show", description: printable(caveatsOf(diff).join(" ")) };
}

const figuresOf = ({ files }: Diff): Figures => ({
  files: files.length,
  added: files.reduce((sum, { added }) => sum + added, 0),
  removed: files.reduce((sum, { removed }) => sum + removed, 0),
});

import { Action, ActionPanel, Icon, List, openExtensionPreferences } from "@raycast/api";
import type { ComponentType } from "react";
import { useManage } from "../../hooks/use-manage";
import { Reload, type SectionProps } from "./row";

type Props = {
  title?: string;
  placeholder: string;
  sections: ComponentType<SectionProps>;
  /** Tells the list beneath a pushed one that the overview may have changed. */
  onReload?(): void;
};

/** A list that reads the overview, and reads it again whenever one of its rows asks. */
export function OverviewList({ title, placeholder, sections: Sections, onReload }: Props) {
  const { results: [overview] = [], failure, isLoading, reload } = useManage({ ask: "overview" });
  function reloadAll() {
    void reload();
    onReload?.();
  }
  return (
    <List navigationTitle={title} isLoading={isLoading} searchBarPlaceholder={placeholder}>
      <Reload.Provider value={reloadAll}>{overview && !failure && <Sections overview={overview} />}</Reload.Provider>
      {failure && (
        <List.EmptyView
          icon={Icon.Warning}
          title={failure.message}
          description={failure.remedy}
          actions={
            <ActionPanel>
              <Action icon={Icon.ArrowClockwise} title="Check Again" onAction={reloadAll} />
              <Action icon={Icon.Gear} title="Open Extension Preferences" onAction={openExtensionPreferences} />
            </ActionPanel>
          }
        />
      )}
    </List>
  );
}

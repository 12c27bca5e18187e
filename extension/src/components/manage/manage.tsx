import { Action, ActionPanel, Color, Icon, List, openExtensionPreferences } from "@raycast/api";
import { useManage } from "../../hooks/use-manage";
import { Agents, Extras } from "./agents";
import { Away } from "./away";
import { Alerts, Companion } from "./companion";
import { Findings } from "./findings";
import { PlanAction, SetUpAction } from "./plan-form";
import { Reload, Row, type SectionProps } from "./row";
import { SettingsAction } from "./settings-form";

export function Manage() {
  const { results: [overview] = [], failure, isLoading, reload } = useManage({ ask: "overview" });
  return (
    <List isLoading={isLoading} searchBarPlaceholder="Search agents, checks and settings">
      <Reload.Provider value={reload}>{overview && !failure && <Sections overview={overview} />}</Reload.Provider>
      {failure && (
        <List.EmptyView
          icon={Icon.Warning}
          title={failure.message}
          description={failure.remedy}
          actions={
            <ActionPanel>
              <Action icon={Icon.ArrowClockwise} title="Check Again" onAction={reload} />
              <Action icon={Icon.Gear} title="Open Extension Preferences" onAction={openExtensionPreferences} />
            </ActionPanel>
          }
        />
      )}
    </List>
  );
}

function Sections({ overview }: SectionProps) {
  // Before setup nearly every check fails, and all for that one reason.
  if (overview.app === "missing" && !overview.isRunning) {
    return (
      <>
        <List.Section title="Get Started">
          <Row
            id="setup"
            icon={Icon.Download}
            title="Set Up Beckon"
            subtitle="Shows what it will change first"
            status={["Not Installed", Color.Yellow]}
          >
            <SetUpAction />
          </Row>
        </List.Section>
        <Agents overview={overview} />
        <General />
      </>
    );
  }
  return (
    <>
      <Findings level="problem" overview={overview} />
      <Agents overview={overview} />
      <Companion overview={overview} />
      <Alerts overview={overview} />
      <Away overview={overview} />
      <Extras overview={overview} />
      <General />
      <Findings level="note" overview={overview} />
      <Findings level="ok" overview={overview} />
    </>
  );
}

function General() {
  const removal = (title: string, purge: boolean) => (
    <PlanAction icon={Icon.Trash} title={title} goal={{ name: "remove", purge }} />
  );
  return (
    <List.Section title="Beckon">
      <Row id="settings" icon={Icon.Gear} title="Settings" subtitle="Alerts, sounds, terminal and more">
        <SettingsAction />
      </Row>
      <Row id="remove" icon={Icon.Trash} title="Remove Beckon" subtitle="Restores your agents' files">
        {removal("Remove Beckon", false)}
        {removal("Remove Beckon and Its Data", true)}
      </Row>
    </List.Section>
  );
}

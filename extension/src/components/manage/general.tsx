import { Action, Color, Icon, List } from "@raycast/api";
import { useContext } from "react";
import { paths } from "../../lib/companion";
import { showOutcomes, showProgress, withToast } from "../../lib/feedback";
import { manage } from "../../lib/manage";
import { NOTIFICATION_SETTINGS } from "../../lib/remedies";
import { ShowChecks, summarize } from "./findings";
import { ChangeAction, PlanAction } from "./plan-form";
import { onOrOff, QuickAction, Reload, Row, type SectionProps, type Status } from "./row";
import { OpenSettingsFile, SettingsForm } from "./settings-form";

const RUNNING = "Beckon is running";

export function General({ overview }: SectionProps) {
  const { startsAtLogin, link } = overview;
  const reload = useContext(Reload);
  return (
    <List.Section title="General">
      <Row id="settings" icon={Icon.Gear} title="Settings" subtitle="Alerts, sounds and terminal">
        <Action.Push icon={Icon.Gear} title="Change Settings" target={<SettingsForm onChange={reload} />} />
        <OpenSettingsFile />
      </Row>
      <Health overview={overview} />
      <Row id="test" icon={Icon.Bell} title="Test Wait" subtitle="Tries the banner and the menu bar's count">
        <Action icon={Icon.Play} title="Start Test Wait" onAction={withToast(testWait)} />
        <Action.Open icon={Icon.Gear} title="Open Notification Settings" target={NOTIFICATION_SETTINGS} />
      </Row>
      {startsAtLogin !== undefined && (
        <Row
          id="login"
          icon={Icon.Power}
          title="Start at Login"
          subtitle="Otherwise Beckon starts with Raycast"
          status={onOrOff(startsAtLogin)}
        >
          <ChangeAction icon={Icon.Switch} action={{ name: startsAtLogin ? "leave-login" : "install-service" }} />
        </Row>
      )}
      {link && (
        <Row
          id="link"
          icon={Icon.Terminal}
          title="Terminal Command"
          subtitle="Puts beckon on your PATH"
          status={onOrOff(link.exists)}
        >
          <ChangeAction icon={Icon.Switch} action={{ name: link.exists ? "unlink" : "link", link: link.path }} />
        </Row>
      )}
    </List.Section>
  );
}

function Health({ overview: { isRunning, findings } }: SectionProps) {
  const status: Status = isRunning ? ["Running", Color.Green] : ["Not Running", Color.Red];
  return (
    <Row id="beckon" icon={Icon.Heartbeat} title="Beckon" subtitle={summarize(findings)} status={status}>
      {!isRunning && <QuickAction icon={Icon.Play} action={{ name: "start" }} toasts={["Starting Beckon", RUNNING]} />}
      <ShowChecks />
      {isRunning && (
        <>
          <QuickAction
            icon={Icon.RotateClockwise}
            action={{ name: "restart" }}
            toasts={["Restarting Beckon", RUNNING]}
          />
          <QuickAction icon={Icon.Stop} action={{ name: "stop" }} toasts={["Stopping Beckon", "Beckon has stopped"]} />
        </>
      )}
      <Action.Open icon={Icon.Document} title="Open Log" target={paths().log} />
    </Row>
  );
}

export function Removal() {
  const removal = (title: string, purge: boolean) => (
    <PlanAction icon={Icon.Trash} title={title} goal={{ name: "remove", purge }} />
  );
  return (
    <List.Section title="Uninstall">
      <Row id="remove" icon={Icon.Trash} title="Remove Beckon" subtitle="Restores your agents' files">
        {removal("Remove Beckon", false)}
        {removal("Remove Beckon and Its Data", true)}
      </Row>
    </List.Section>
  );
}

async function testWait(): Promise<void> {
  await showProgress("Starting a test wait");
  const outcomes = await manage({ ask: "test-wait" }, ({ does }) => showProgress(does));
  await showOutcomes("The test wait has ended", outcomes);
}

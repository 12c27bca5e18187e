import { Action, Color, Icon, List } from "@raycast/api";
import { tilde } from "../../../../shared/paths";
import { paths } from "../../lib/companion";
import { showOutcomes, showProgress, withToast } from "../../lib/feedback";
import { manage } from "../../lib/manage";
import { NOTIFICATION_SETTINGS } from "../../lib/remedies";
import { ChangeAction } from "./plan-form";
import { onOrOff, QuickAction, Row, type SectionProps, type Status } from "./row";

const RUNNING = "Beckon is running";

export function Companion({ overview: { isRunning, startsAtLogin, link } }: SectionProps) {
  const status: Status = isRunning ? ["Running", Color.Green] : ["Not Running", Color.Red];
  return (
    <List.Section title="Companion">
      <Row
        id="companion"
        icon={Icon.Heartbeat}
        title="Companion"
        subtitle="Follows your sessions in the background"
        status={status}
      >
        {isRunning ? (
          <>
            <QuickAction
              icon={Icon.RotateClockwise}
              action={{ name: "restart" }}
              toasts={["Restarting Beckon", RUNNING]}
            />
            <QuickAction
              icon={Icon.Stop}
              action={{ name: "stop" }}
              toasts={["Stopping Beckon", "Beckon has stopped"]}
            />
          </>
        ) : (
          <QuickAction icon={Icon.Play} action={{ name: "start" }} toasts={["Starting Beckon", RUNNING]} />
        )}
        <Action.Open icon={Icon.Document} title="Open Log" target={paths().log} />
      </Row>
      {startsAtLogin !== undefined && (
        <Row
          id="login"
          icon={Icon.Power}
          title="Start at Login"
          subtitle="Otherwise the menu bar starts it"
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
          subtitle={tilde(link.path)}
          status={onOrOff(link.exists)}
        >
          <ChangeAction icon={Icon.Switch} action={{ name: link.exists ? "unlink" : "link", link: link.path }} />
        </Row>
      )}
    </List.Section>
  );
}

export function Alerts({ overview: { findings } }: SectionProps) {
  const faults = findings.filter(({ topic, level }) => topic === "notifications" && level !== "ok");
  const isUnasked = faults.some(({ action }) => action?.name === "allow-banners");
  const onceAsked: Status = faults.length ? ["Needs Attention", Color.Orange] : ["Allowed", Color.Green];
  const status: Status = isUnasked ? ["Not Asked", Color.Yellow] : onceAsked;
  return (
    <List.Section title="Alerts">
      <Row id="banners" icon={Icon.Bell} title="Notifications" subtitle={faults[0]?.message} status={status}>
        {isUnasked && (
          <QuickAction icon={Icon.Bell} action={{ name: "allow-banners" }} toasts={["Asking macOS", "Asked macOS"]} />
        )}
        <Action.Open icon={Icon.Gear} title="Open Notification Settings" target={NOTIFICATION_SETTINGS} />
      </Row>
      <Row id="test" icon={Icon.Hourglass} title="Test Wait" subtitle="Is counted, raises a banner, and ends by itself">
        <Action icon={Icon.Play} title="Start Test Wait" onAction={withToast(testWait)} />
      </Row>
    </List.Section>
  );
}

async function testWait(): Promise<void> {
  await showProgress("Starting a test wait");
  const outcomes = await manage({ ask: "test-wait" }, ({ does }) => showProgress(does));
  await showOutcomes("The test wait has ended", outcomes);
}

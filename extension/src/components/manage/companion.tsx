import { Action, Color, Icon, List } from "@raycast/api";
import type { Change } from "../../../../shared/actions";
import { paths } from "../../lib/companion";
import { withToast } from "../../lib/feedback";
import { manage } from "../../lib/manage";
import { showOutcomes, showProgress } from "../../lib/progress";
import { NOTIFICATION_SETTINGS } from "../../lib/remedies";
import { tilde } from "../../lib/tilde";
import { PlanAction } from "./plan-form";
import { onOrOff, QuickAction, Row, type SectionProps, type Status } from "./row";

export function Companion({ overview: { isRunning, startsAtLogin, link }, onChange }: SectionProps) {
  const quick = (title: string, icon: Icon, name: "start" | "stop" | "restart", ...toasts: [string, string]) => (
    <QuickAction title={title} icon={icon} action={{ name }} toasts={toasts} onChange={onChange} />
  );
  const plan = (title: string, action: Change) => (
    <PlanAction title={title} icon={Icon.Switch} goal={{ name: "one-action", action }} onChange={onChange} />
  );
  const status: Status = isRunning ? ["Running", Color.Green] : ["Not Running", Color.Red];
  return (
    <List.Section title="Companion">
      <Row
        id="companion"
        icon={Icon.Heartbeat}
        title="Companion"
        subtitle="Follows your sessions in the background"
        status={status}
        onChange={onChange}
      >
        {isRunning
          ? quick("Restart Beckon", Icon.RotateClockwise, "restart", "Restarting Beckon", "Beckon is running")
          : quick("Start Beckon", Icon.Play, "start", "Starting Beckon", "Beckon is running")}
        {isRunning && quick("Stop Beckon", Icon.Stop, "stop", "Stopping Beckon", "Beckon has stopped")}
        <Action.Open icon={Icon.Document} title="Open Log" target={paths().log} />
      </Row>
      {startsAtLogin !== undefined && (
        <Row
          id="login"
          icon={Icon.Power}
          title="Start at Login"
          subtitle="Otherwise the menu bar starts it"
          status={onOrOff(startsAtLogin)}
          onChange={onChange}
        >
          {startsAtLogin
            ? plan("Stop Starting at Login", { name: "leave-login" })
            : plan("Start at Login", { name: "install-service" })}
        </Row>
      )}
      {link && (
        <Row
          id="link"
          icon={Icon.Terminal}
          title="Terminal Command"
          subtitle={tilde(link.path)}
          status={onOrOff(link.exists)}
          onChange={onChange}
        >
          {plan(link.exists ? "Remove Link" : "Add Link", { name: link.exists ? "unlink" : "link", link: link.path })}
        </Row>
      )}
    </List.Section>
  );
}

export function Alerts({ overview: { findings }, onChange }: SectionProps) {
  const faults = findings.filter(({ topic, level }) => topic === "notifications" && level !== "ok");
  const isUnasked = faults.some(({ action }) => action?.name === "allow-banners");
  const onceAsked: Status = faults.length ? ["Needs Attention", Color.Orange] : ["Allowed", Color.Green];
  const status: Status = isUnasked ? ["Not Asked", Color.Yellow] : onceAsked;
  return (
    <List.Section title="Alerts">
      <Row
        id="banners"
        icon={Icon.Bell}
        title="Notifications"
        subtitle={faults[0]?.message}
        status={status}
        onChange={onChange}
      >
        {isUnasked && (
          <QuickAction
            icon={Icon.Bell}
            title="Allow Banners"
            action={{ name: "allow-banners" }}
            toasts={["Asking macOS", "Asked macOS"]}
            onChange={onChange}
          />
        )}
        <Action.Open icon={Icon.Gear} title="Open Notification Settings" target={NOTIFICATION_SETTINGS} />
      </Row>
      <Row
        id="test"
        icon={Icon.Hourglass}
        title="Test Wait"
        subtitle="Is counted, raises a banner, and ends by itself"
        onChange={onChange}
      >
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

import { Action, ActionPanel, Color, Detail, Icon, Keyboard, List } from "@raycast/api";
import { repair, type Change, type Finding } from "../../../../shared/actions";
import { paths } from "../../lib/companion";
import { withToast } from "../../lib/feedback";
import { launch, startSession } from "../../lib/launch";
import { literalLines } from "../../lib/markdown";
import { reword } from "../../lib/reword";
import { PlanAction } from "./plan-form";
import { Row, type SectionProps, type Status } from "./row";
import { SettingsAction } from "./settings-form";

const SYSTEM_SETTINGS = "x-apple.systempreferences:com.apple.preference";
export const NOTIFICATION_SETTINGS = `${SYSTEM_SETTINGS}.notifications`;

const LOOKS: Record<Finding["level"], { heading: string; icon: Icon; status: Status }> = {
  problem: { heading: "Problems", icon: Icon.Warning, status: ["Problem", Color.Red] },
  note: { heading: "Notes", icon: Icon.Info, status: ["Note", Color.Yellow] },
  ok: { heading: "Passed Checks", icon: Icon.CheckCircle, status: ["OK", Color.Green] },
};

const TITLES: Partial<Record<Change["name"], string>> = {
  restart: "Start Beckon",
  "install-service": "Start at Login",
  "allow-banners": "Allow Banners",
  "resume-alerts": "Resume Alerts",
  "retry-remote": "Retry",
  "update-remote": "Install Beckon There",
  "open-session": "Open in Terminal",
};

/** A sentence that only names a command, which the finding's action stands for. */
const RUN_IT = /(?<=^|\. )(Run|Start it with) `beckon [^`]*`[^.]*\. ?/g;

/** Doctor's findings of one level. Those that an agent's row or the login row says already are left out. */
export function Findings({ overview: { findings }, onChange, level }: SectionProps & Pick<Finding, "level">) {
  const { heading, icon, status } = LOOKS[level];
  const shown = findings.filter(
    (each) => each.level === level && each.topic !== "service" && each.action?.name !== "connect",
  );
  return (
    <List.Section title={heading} subtitle={`${shown.length}`}>
      {shown.map((finding, i) => {
        const { message, remedy = "", action } = finding;
        const [fact, advice] = [reword(message), reword(action ? remedy.replace(RUN_IT, "") : remedy)];
        const copy = <Action.CopyToClipboard title="Copy Finding" content={`${fact} ${advice}`.trim()} />;
        // A row has room for one short sentence, and most findings have a remedy after theirs.
        const inFull = (
          <Detail
            navigationTitle={status[0]}
            markdown={[fact, advice].filter(Boolean).map(literalLines).join("\n\n")}
            actions={<ActionPanel>{copy}</ActionPanel>}
          />
        );
        return (
          <Row
            key={i}
            id={`${level} ${i}`}
            icon={icon}
            title={fact}
            subtitle={advice}
            status={status}
            onChange={onChange}
          >
            {level !== "ok" && <Remedy finding={finding} onChange={onChange} />}
            <Action.Push
              icon={Icon.Maximize}
              title="Read in Full"
              shortcut={Keyboard.Shortcut.Common.ToggleQuickLook}
              target={inFull}
            />
            {copy}
          </Row>
        );
      })}
    </List.Section>
  );
}

function Remedy({
  finding: { topic, message, remedy = "", action },
  onChange,
}: {
  finding: Finding;
  onChange(): void;
}) {
  const open = (title: string, target: string) => <Action.Open icon={Icon.Gear} title={title} target={target} />;
  const plan = (change: Change) => (
    <PlanAction
      icon={Icon.Hammer}
      title={TITLES[change.name] ?? "Repair"}
      goal={{ name: "one-action", action: change }}
      onChange={onChange}
    />
  );
  // In Raycast the extension needs no importing, whatever doctor proposes.
  if (topic === "raycast")
    return <Action icon={Icon.AppWindow} title="Show Menu Bar" onAction={withToast(() => launch("agent-status"))} />;
  const change = repair.safeParse(action).data;
  if (change) return plan(change);
  if (topic === "agents" && remedy.startsWith("Start "))
    return <Action icon={Icon.Plus} title="Start Agent Session" onAction={withToast(startSession)} />;
  if (topic === "config") return open("Open Settings File", paths().config);
  if (remedy.includes("`beckon config")) return <SettingsAction onChange={onChange} />;
  if (remedy.includes("Settings > Notifications")) return open("Open Notification Settings", NOTIFICATION_SETTINGS);
  if (remedy.includes("Privacy & Security")) return open("Open Privacy Settings", `${SYSTEM_SETTINGS}.security`);
  if (message.startsWith("The companion is Beckon")) return plan({ name: "repair-app" });
  if (remedy.includes("`beckon setup`"))
    return <PlanAction icon={Icon.Hammer} title="Set Up Again" goal={{ name: "setup" }} onChange={onChange} />;
  return null;
}

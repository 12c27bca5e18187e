import { Action, ActionPanel, Color, Detail, Icon, Keyboard, List } from "@raycast/api";
import { useContext } from "react";
import { repair, type Action as ToDo } from "../../../../shared/actions";
import type { Finding } from "../../../../shared/steps";
import { withToast } from "../../lib/feedback";
import { literalLines } from "../../lib/markdown";
import { fixFor, MANAGE } from "../../lib/remedies";
import { OverviewList } from "./overview-list";
import { ChangeAction, PlanAction } from "./plan-form";
import { Reload, Row, type SectionProps, type Status } from "./row";
import { OpenSettingsFile } from "./settings-form";

const LOOKS: Record<Finding["level"], { heading: string; icon: Icon; status: Status }> = {
  problem: { heading: "Problems", icon: Icon.Warning, status: ["Problem", Color.Red] },
  note: { heading: "Notes", icon: Icon.Info, status: ["Note", Color.Yellow] },
  ok: { heading: "Passed", icon: Icon.CheckCircle, status: ["OK", Color.Green] },
};

/** Leaves out the findings that an agent's row or the login row says already. */
const ofLevel = (findings: Finding[], level: Finding["level"]) =>
  findings.filter((each) => each.level === level && each.topic !== "service" && each.action?.name !== "connect");

/** Such as "1 problem, 2 notes". Empty if there is neither. */
export function summarize(findings: Finding[]): string {
  const counts = (["problem", "note"] as const).flatMap((level) => {
    const { length } = ofLevel(findings, level);
    return length ? `${length} ${level}${length > 1 ? "s" : ""}` : [];
  });
  return counts.join(", ");
}

export function ShowChecks() {
  const reload = useContext(Reload);
  const checks = <OverviewList title="Checks" placeholder="Search checks" sections={AllFindings} onReload={reload} />;
  return <Action.Push icon={Icon.List} title="Show Checks" target={checks} />;
}

const AllFindings = ({ overview }: SectionProps) => (
  <>
    <Findings level="problem" overview={overview} />
    <Findings level="note" overview={overview} />
    <Findings level="ok" overview={overview} />
  </>
);

/** Doctor's findings of one level. */
export function Findings({ overview: { findings }, level }: SectionProps & Pick<Finding, "level">) {
  const { heading, icon, status } = LOOKS[level];
  const shown = ofLevel(findings, level);
  return (
    <List.Section title={heading} subtitle={`${shown.length}`}>
      {shown.map((finding, i) => {
        const { message, remedy, action } = finding;
        const advice = (action ? finding.advice : remedy) ?? "";
        const copy = <Action.CopyToClipboard title="Copy Finding" content={`${message} ${advice}`.trim()} />;
        // A row has room for one short sentence, and most findings have a remedy after theirs.
        const inFull = (
          <Detail
            navigationTitle={status[0]}
            markdown={[message, advice].filter(Boolean).map(literalLines).join("\n\n")}
            actions={<ActionPanel>{copy}</ActionPanel>}
          />
        );
        return (
          <Row key={i} id={`${level} ${i}`} icon={icon} title={message} subtitle={advice} status={status}>
            {action && <Remedy action={action} />}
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

/** What is done in Manage Beckon has its form here. Any other action has its usual button. */
function Remedy({ action }: { action: ToDo }) {
  if (action.name === "change-setting") return <OpenSettingsFile />;
  if (action.name === "set-up") return <PlanAction icon={Icon.Hammer} title="Set Up Again" goal={{ name: "setup" }} />;
  const change = repair.safeParse(action).data;
  if (change && change.name !== "import-extension") return <ChangeAction icon={Icon.Hammer} action={change} />;
  const { icon, title, run } = fixFor(action);
  return run === MANAGE.run ? null : <Action icon={icon} title={title} onAction={withToast(run)} />;
}

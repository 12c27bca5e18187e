import { Color, Icon, List } from "@raycast/api";
import type { EditorStatus } from "../../../../shared/manage";
import { PlanAction } from "./plan-form";
import { Row, type SectionProps, type Status } from "./row";

const STATUSES: Record<EditorStatus["state"], Status> = {
  current: ["Installed", Color.Green],
  outdated: ["Outdated", Color.Orange],
  unreadable: ["See Problems", Color.Red],
  missing: ["Not Installed", Color.Yellow],
};

export const Editors = ({ overview }: SectionProps) => (
  <List.Section title="Editors">{overview.editors.map(editorRow)}</List.Section>
);

function editorRow({ editor, label, state }: EditorStatus) {
  const plan = (title: string, icon: Icon, name: "add-to-editor" | "remove-from-editor") => (
    <PlanAction title={title} icon={icon} goal={{ name: "one-action", action: { name, editor } }} />
  );
  return (
    <Row
      key={editor}
      id={`editor ${editor}`}
      icon={Icon.Code}
      title={label}
      subtitle="Lets a jump select the agent's terminal"
      status={STATUSES[state]}
    >
      {state !== "current" && plan("Install Extension", Icon.Download, "add-to-editor")}
      {state !== "missing" && plan("Remove Extension", Icon.XMarkCircle, "remove-from-editor")}
    </Row>
  );
}

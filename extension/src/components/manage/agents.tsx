import { Action, Color, Form, Icon, List, useNavigation } from "@raycast/api";
import { useContext, useState } from "react";
import type { FolderStatus } from "../../../../shared/manage";
import { showSuccess, withToast } from "../../lib/feedback";
import { agentIcon } from "../../lib/icons";
import { manage } from "../../lib/manage";
import { Submit } from "../form-parts";
import { PlanAction, PlanForm } from "./plan-form";
import { onOrOff, Reload, Row, type SectionProps, type Status } from "./row";

const STATUSES: Record<FolderStatus["state"], Status> = {
  current: ["Connected", Color.Green],
  outdated: ["Needs Repair", Color.Orange],
  unreadable: ["Unreadable", Color.Red],
  missing: ["Not Connected", Color.Yellow],
  disconnected: ["Disconnected", Color.SecondaryText],
  deleted: ["Folder Deleted", Color.SecondaryText],
};

export function Agents({ overview }: SectionProps) {
  const reload = useContext(Reload);
  const addFolder = (agent?: string) => (
    <Action.Push
      icon={Icon.NewFolder}
      title="Add Config Folder"
      target={<FolderForm overview={overview} onChange={reload} agent={agent} />}
    />
  );

  function folderRow(label: string, { agent, folder, shortFolder, state }: FolderStatus) {
    const plan = (title: string, icon: Icon, name: "connect" | "disconnect") => (
      <PlanAction title={title} icon={icon} goal={{ name, agent, folder }} />
    );
    const isDamaged = state === "outdated" || state === "unreadable";
    // Hooks can be in place and still never run, as when the agent does not trust them yet.
    const hasProblem = overview.findings.some(
      ({ level, connection }) => level === "problem" && connection?.agent === agent && connection.folder === folder,
    );
    const id = `folder ${agent} ${folder}`;
    return (
      <Row
        key={id}
        id={id}
        icon={agentIcon(agent).source}
        title={label}
        subtitle={shortFolder}
        status={state === "current" && hasProblem ? ["See Problems", Color.Red] : STATUSES[state]}
      >
        {state !== "current" &&
          (isDamaged ? plan("Repair", Icon.Hammer, "connect") : plan("Connect", Icon.Plug, "connect"))}
        {state !== "deleted" && <Action.ShowInFinder title="Show in Finder" path={folder} />}
        {state !== "disconnected" && plan("Disconnect", Icon.XMarkCircle, "disconnect")}
        {addFolder(agent)}
      </Row>
    );
  }

  return (
    <List.Section title="Agents">
      {overview.agents.flatMap(({ label, folders }) => folders.map((folder) => folderRow(label, folder)))}
      <Row
        id="add folder"
        icon={Icon.NewFolder}
        title="Add Config Folder"
        subtitle="For an agent that is not listed, or a second account"
      >
        {addFolder()}
      </Row>
    </List.Section>
  );
}

export function Extras({ overview }: SectionProps) {
  const reload = useContext(Reload);

  function extraRows({ agent, folder, shortFolder, extras }: FolderStatus, _: number, siblings: FolderStatus[]) {
    return extras.map(({ extra, title, benefit, isOn }) => {
      const which = { agent, folder, extra };
      async function turnOff() {
        await manage({ ask: "remove-extra", ...which }).finally(reload);
        await showSuccess(`Turned off ${title}`);
      }
      const id = `extra ${extra} ${folder}`;
      const subtitle = siblings.length > 1 ? `${benefit} (${shortFolder})` : benefit;
      return (
        <Row key={id} id={id} icon={Icon.Stars} title={title} subtitle={subtitle} status={onOrOff(isOn)}>
          {isOn ? (
            <Action icon={Icon.Switch} title="Disable" onAction={withToast(turnOff)} />
          ) : (
            <PlanAction
              icon={Icon.Switch}
              title="Enable"
              goal={{ name: "one-action", action: { name: "add-extra", ...which } }}
            />
          )}
        </Row>
      );
    });
  }

  return (
    <List.Section title="Extras">{overview.agents.flatMap(({ folders }) => folders.flatMap(extraRows))}</List.Section>
  );
}

/** Raycast passes on none of the shell's variables, so a folder that one of them names must be picked by hand. */
function FolderForm({ overview, onChange, agent }: SectionProps & { agent?: string; onChange(): void }) {
  const { push } = useNavigation();
  const [error, setError] = useState<string>();

  async function review({ agent, folders: [folder] }: { agent: string; folders: string[] }) {
    if (folder) push(<PlanForm title="Connect" goal={{ name: "connect", agent, folder }} onChange={onChange} />);
    else setError("Choose a folder.");
  }
  return (
    <Form
      navigationTitle="Add Config Folder"
      actions={<Submit icon={Icon.List} title="Review Changes" onSubmit={review} />}
    >
      <Form.Dropdown id="agent" title="Agent" placeholder="Search agents" defaultValue={agent}>
        {overview.agents.map(({ name, label }) => (
          <Form.Dropdown.Item key={name} value={name} title={label} icon={agentIcon(name)} />
        ))}
      </Form.Dropdown>
      <Form.FilePicker
        id="folders"
        title="Config Folder"
        info="Where the agent keeps its settings, not a project's folder."
        canChooseDirectories
        canChooseFiles={false}
        allowMultipleSelection={false}
        showHiddenFiles
        error={error}
        onChange={() => setError(undefined)}
      />
    </Form>
  );
}

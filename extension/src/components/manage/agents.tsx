import { Action, Color, Form, Icon, List, useNavigation } from "@raycast/api";
import { useContext, useState } from "react";
import type { FolderStatus } from "../../../../shared/manage";
import { agentIcon } from "../../lib/icons";
import { titleCase } from "../../lib/title-case";
import { Submit } from "../form-parts";
import { ChangeAction, PlanAction, PlanForm } from "./plan-form";
import { Reload, Row, type SectionProps, type Status } from "./row";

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
    const hasHooks = ["current", "outdated", "unreadable"].includes(state);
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
        {hasHooks ? plan("Repair", Icon.Hammer, "connect") : plan("Connect", Icon.Plug, "connect")}
        {state !== "disconnected" && plan("Disconnect", Icon.XMarkCircle, "disconnect")}
        {state !== "deleted" && <Action.ShowInFinder title="Show in Finder" path={folder} />}
        {addFolder(agent)}
      </Row>
    );
  }

  return (
    <List.Section title="Agents">
      {overview.agents.flatMap(({ label, folders }) => folders.map((folder) => folderRow(label, folder)))}
      {overview.agents.map(
        ({ name, label, folders }) =>
          !folders.length && (
            <Row
              key={name}
              id={`agent ${name}`}
              icon={agentIcon(name).source}
              title={label}
              status={["Not Found", Color.SecondaryText]}
            >
              {addFolder(name)}
            </Row>
          ),
      )}
      <Row
        id="add folder"
        icon={Icon.NewFolder}
        title="Add Config Folder"
        subtitle="For a folder that only your shell knows of"
      >
        {addFolder()}
      </Row>
    </List.Section>
  );
}

export function Extras({ overview }: SectionProps) {
  const extras = overview.agents.flatMap(({ label, folders }) =>
    folders.flatMap(({ agent, folder, extras }) => extras.map((extra) => ({ label, agent, folder, ...extra }))),
  );
  return (
    <List.Section title="Extras">
      {extras.map(({ label, does, ...extra }) => (
        <Row
          key={does}
          id={`extra ${does}`}
          icon={Icon.Stars}
          title={`${label} ${titleCase(extra.extra.replace(`${extra.agent}-`, ""))}`}
          subtitle={does}
        >
          <ChangeAction icon={Icon.Plus} action={{ name: "add-extra", ...extra }} />
        </Row>
      ))}
    </List.Section>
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

import { Icon, List } from "@raycast/api";
import { STATES, type Ended, type Row } from "../../../shared/protocol";
import { describeAgent, STATE_NAMES } from "../../../shared/wording";
import { AGENT, ALL, ENDED, filtersOf, PROJECT, UNSEEN } from "../lib/filter";
import { agentIcon } from "../lib/icons";

interface Props {
  sessions: (Row | Ended)[];
  value: string;
  onChange(filter: string): void;
}

export function SessionFilter({ sessions, value, onChange }: Props) {
  // The chosen filter stays on offer after its last session has gone, or Raycast would choose another.
  const filters = [...new Set([value, ...sessions.flatMap(filtersOf)])].sort((a, b) => a.localeCompare(b));
  const namesOf = (kind: string) => filters.flatMap((each) => (each.startsWith(kind) && each.slice(kind.length)) || []);
  const labelOf = (agent: string) => describeAgent(sessions.find((each) => each.agent === agent) ?? { agent });
  return (
    <List.Dropdown tooltip="Filter by State, Project or Agent" value={value} onChange={onChange}>
      <List.Dropdown.Item title="All Sessions" value={ALL} />
      <List.Dropdown.Item title="Unseen" value={UNSEEN} />
      <List.Dropdown.Section title="State">
        {STATES.map((state) => (
          <List.Dropdown.Item key={state} title={STATE_NAMES[state]} value={state} />
        ))}
        <List.Dropdown.Item title="Recently Ended" value={ENDED} />
      </List.Dropdown.Section>
      <List.Dropdown.Section title="Project">
        {namesOf(PROJECT).map((name) => (
          <List.Dropdown.Item key={name} icon={Icon.Folder} title={name} value={PROJECT + name} />
        ))}
      </List.Dropdown.Section>
      <List.Dropdown.Section title="Agent">
        {namesOf(AGENT).map((name) => (
          <List.Dropdown.Item key={name} icon={agentIcon(name)} title={labelOf(name)} value={AGENT + name} />
        ))}
      </List.Dropdown.Section>
    </List.Dropdown>
  );
}

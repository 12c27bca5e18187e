import { Icon, List } from "@raycast/api";
import { useCachedState } from "@raycast/utils";
import { useState } from "react";
import { STATES } from "../../shared/protocol";
import { groupByState } from "../../shared/sessions";
import { describeLimits, STATE_NAMES } from "../../shared/wording";
import { EmptyView } from "./components/empty-view";
import { SessionItem } from "./components/session-item";
import { useLiveSnapshot } from "./hooks/use-live-snapshot";
import { useNow } from "./hooks/use-now";
import { literal } from "./lib/markdown";

const ALL = "all";
/** Begins the id of an item that is no session. No session's id has a space. */
const NOTE = "note ";

export default function ShowWaitingAgents() {
  const { snapshot, problem } = useLiveSnapshot();
  const [filter, setFilter] = useState(ALL);
  const [chosen, setChosen] = useState<string>();
  const [showsDetail, setShowsDetail] = useCachedState("shows-detail", true);
  const now = useNow();

  const groups = groupByState(snapshot?.sessions ?? []).filter(({ state }) => filter === ALL || state === filter);
  const visible = groups.flatMap(({ rows }) => rows);
  // Held by id, so that Enter goes to the session that the user chose, wherever its row has moved.
  const selected = chosen?.startsWith(NOTE) ? chosen : (visible.find(({ id }) => id === chosen) ?? visible[0])?.id;

  return (
    <List
      isLoading={!snapshot && !problem}
      isShowingDetail={showsDetail && visible.length > 0}
      filtering={{ keepSectionOrder: true }}
      searchBarPlaceholder="Search by title, project, branch or request"
      searchBarAccessory={
        <List.Dropdown tooltip="Filter by State" value={filter} onChange={setFilter}>
          <List.Dropdown.Item title="All Sessions" value={ALL} />
          {STATES.map((state) => (
            <List.Dropdown.Item key={state} title={STATE_NAMES[state]} value={state} />
          ))}
        </List.Dropdown>
      }
      selectedItemId={selected}
      onSelectionChange={(id) => id && setChosen(id)}
    >
      {(snapshot || problem) && <EmptyView problem={problem} hasSessions={!!snapshot?.sessions.length} />}
      {groups.map(({ state, rows }) => (
        <List.Section key={state} title={STATE_NAMES[state]} subtitle={`${rows.length}`}>
          {rows.map((row) => (
            <SessionItem
              key={row.id}
              row={row}
              now={now}
              isSelected={row.id === selected}
              showsDetail={showsDetail}
              onToggleDetail={() => setShowsDetail(!showsDetail)}
            />
          ))}
        </List.Section>
      ))}
      {filter === ALL && visible.length > 0 && !!snapshot?.limits.length && (
        <List.Section title="Usage">
          {describeLimits(snapshot?.limits ?? [], now).map((line, i) => (
            <List.Item key={i} id={`${NOTE}usage ${i}`} icon={Icon.Gauge} title={line} />
          ))}
        </List.Section>
      )}
      {filter === ALL && !!snapshot?.problems.length && (
        <List.Section title="Problems">
          {snapshot.problems.map(({ message, remedy }, i) => (
            <List.Item
              key={i}
              id={`${NOTE}problem ${i}`}
              icon={Icon.Warning}
              title={message}
              subtitle={remedy}
              detail={<List.Item.Detail markdown={`${literal(message)}\n\n${literal(remedy)}`} />}
            />
          ))}
        </List.Section>
      )}
    </List>
  );
}

import { Icon, List } from "@raycast/api";
import { useCachedState } from "@raycast/utils";
import { useState } from "react";
import { STATES } from "../../shared/protocol";
import { groupByState } from "../../shared/sessions";
import { printable } from "../../shared/text";
import { describeDuration, describeLimits, STATE_NAMES } from "../../shared/wording";
import { EmptyView } from "./components/empty-view";
import { SessionItem } from "./components/session-item";
import { useClock } from "./hooks/use-clock";
import { useLiveSnapshot } from "./hooks/use-live-snapshot";
import { useSteadySelection } from "./hooks/use-steady-selection";
import { literal } from "./lib/markdown";

const ALL = "all";
/** The id of an item that is no session. No session's id has a space. */
const noteId = (kind: "usage" | "problem", index: number) => `${kind} ${index}`;

export default function ShowWaitingAgents() {
  const { snapshot, problem } = useLiveSnapshot();
  const [filter, setFilter] = useState(ALL);
  const [showsDetail, setShowsDetail] = useCachedState("shows-detail", true);

  const groups = groupByState(snapshot?.sessions ?? []).filter(({ state }) => filter === ALL || state === filter);
  const visible = groups.flatMap(({ rows }) => rows);
  const limits = (filter === ALL && visible.length > 0 && snapshot?.limits) || [];
  const problems = (filter === ALL && snapshot?.problems) || [];
  const now = useClock((at) => [
    ...visible.map(({ since }) => describeDuration(at - since)),
    ...describeLimits(limits, at),
  ]);
  const usage = describeLimits(limits, now);
  const selection = useSteadySelection([
    ...visible.map(({ id }) => id),
    ...usage.map((_, i) => noteId("usage", i)),
    ...problems.map((_, i) => noteId("problem", i)),
  ]);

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
      {...selection}
    >
      {(snapshot || problem) && <EmptyView problem={problem} hasSessions={!!snapshot?.sessions.length} />}
      {groups.map(({ state, rows }) => (
        <List.Section key={state} title={STATE_NAMES[state]} subtitle={`${rows.length}`}>
          {rows.map((row) => (
            <SessionItem
              key={row.id}
              row={row}
              age={describeDuration(now - row.since)}
              showsDetail={showsDetail}
              onToggleDetail={() => setShowsDetail(!showsDetail)}
            />
          ))}
        </List.Section>
      ))}
      {usage.length > 0 && (
        <List.Section title="Usage">
          {usage.map((line, i) => (
            <List.Item key={i} id={noteId("usage", i)} icon={Icon.Gauge} title={line} />
          ))}
        </List.Section>
      )}
      {problems.length > 0 && (
        <List.Section title="Problems">
          {problems.map(({ message, remedy }, i) => (
            <List.Item
              key={i}
              id={noteId("problem", i)}
              icon={Icon.Warning}
              title={message}
              subtitle={remedy}
              detail={<List.Item.Detail markdown={literal(printable(`${message}\n\n${remedy}`))} />}
            />
          ))}
        </List.Section>
      )}
    </List>
  );
}

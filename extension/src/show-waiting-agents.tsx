import { Icon, List, type LaunchProps } from "@raycast/api";
import { useCachedState } from "@raycast/utils";
import { useEffect, useRef, useState } from "react";
import { orUndefined } from "../../shared/errors";
import type { Ended, Row } from "../../shared/protocol";
import { groupByState, isUnseenDeath } from "../../shared/sessions";
import { printable } from "../../shared/text";
import { STATE_NAMES } from "../../shared/wording";
import { EmptyView } from "./components/empty-view";
import { EndedItem } from "./components/ended-item";
import { ProblemItem } from "./components/problem-item";
import { SessionFilter } from "./components/session-filter";
import { SessionItem } from "./components/session-item";
import { useClock } from "./hooks/use-clock";
import { useLiveSnapshot } from "./hooks/use-live-snapshot";
import { useSteadySelection } from "./hooks/use-steady-selection";
import { markSeen } from "./lib/companion";
import { ALL, filtersOf } from "./lib/filter";
import { keepRunning } from "./lib/keep-running";
import { literal } from "./lib/markdown";
import { nextWait } from "./lib/next-wait";
import { describeUsage } from "./lib/usage";

/** The id of an item that is no live session. No session's id has a space. */
const noteId = (kind: "ended" | "usage" | "problem", key: string | number) => `${kind} ${key}`;

export default function ShowWaitingAgents({ launchContext }: LaunchProps<{ launchContext?: { session?: string } }>) {
  const { snapshot, problem } = useLiveSnapshot();
  const [filter, setFilter] = useState(ALL);
  const [showsDetail, setShowsDetail] = useCachedState("shows-detail", true);
  // The menu bar updates an older companion too, but the user may have turned that command off.
  useEffect(() => {
    orUndefined(keepRunning);
  }, []);

  const everySession = [...(snapshot?.sessions ?? []), ...(snapshot?.ended ?? [])];
  const passes = (session: Row | Ended) => filtersOf(session).includes(filter);
  const groups = groupByState(snapshot?.sessions.filter(passes) ?? []);
  const visible = groups.flatMap(({ rows }) => rows);
  const ended = snapshot?.ended.filter(passes) ?? [];
  const unseen = [...visible.filter((row) => row.unseen), ...ended.filter(isUnseenDeath)];
  const hasRows = visible.length + ended.length > 0;
  const limits = (filter === ALL && hasRows && snapshot?.limits) || [];
  const problems = (filter === ALL && snapshot?.problems) || [];
  const pausedUntil = snapshot?.pausedUntil ?? 0;
  const now = useClock([pausedUntil, ...limits.map(({ resetsAt }) => resetsAt)]);
  const usage = describeUsage(limits, now);
  const ids = [
    ...visible.map(({ id }) => id),
    ...ended.map(({ id }) => noteId("ended", id)),
    ...usage.map((_, i) => noteId("usage", i)),
    ...problems.map((_, i) => noteId("problem", i)),
  ];
  const selection = useSteadySelection(ids, launchContext?.session);
  const detail = { showsDetail, onToggleDetail: () => setShowsDetail(!showsDetail) };

  // A pushed view keeps the handler that it was opened with, and the rows change while it is open.
  const latest = useRef(visible);
  latest.current = visible;
  function selectNextWait(answered: Row, request?: string) {
    const next = nextWait(latest.current, answered, request);
    if (next) selection.move(answered.id, next.id);
    return next;
  }

  return (
    <List
      isLoading={!snapshot && !problem}
      isShowingDetail={showsDetail && hasRows}
      filtering={{ keepSectionOrder: true }}
      searchBarPlaceholder="Search by title, project, branch or request"
      searchBarAccessory={<SessionFilter sessions={everySession} value={filter} onChange={setFilter} />}
      {...selection.props}
    >
      {(snapshot || problem) && (
        <EmptyView problem={problem} hasSessions={!!snapshot?.sessions.length || !!snapshot?.ended.length} />
      )}
      {groups.map(({ state, rows }) => (
        <List.Section key={state} title={STATE_NAMES[state]} subtitle={`${rows.length}`}>
          {rows.map((row) => (
            <SessionItem
              key={row.id}
              row={row}
              isPaused={pausedUntil > now}
              {...detail}
              onMarkAllSeen={unseen.length ? () => markSeen(unseen) : undefined}
              onAnswered={selectNextWait}
            />
          ))}
        </List.Section>
      ))}
      {ended.length > 0 && (
        <List.Section title="Recently Ended" subtitle={`${ended.length}`}>
          {ended.map((each) => (
            <EndedItem key={each.id} id={noteId("ended", each.id)} ended={each} {...detail} />
          ))}
        </List.Section>
      )}
      {usage.length > 0 && (
        <List.Section title="Usage">
          {usage.map(({ ring, used, window, resetsAt, line }, i) => (
            <List.Item
              key={i}
              id={noteId("usage", i)}
              icon={ring}
              title={used}
              subtitle={window}
              accessories={[{ icon: Icon.ArrowClockwise, date: new Date(resetsAt), tooltip: line }]}
              detail={<List.Item.Detail markdown={literal(printable(`${line}.`))} />}
            />
          ))}
        </List.Section>
      )}
      {problems.length > 0 && (
        <List.Section title="Problems">
          {problems.map((each, i) => (
            <ProblemItem key={i} id={noteId("problem", i)} problem={each} />
          ))}
        </List.Section>
      )}
    </List>
  );
}

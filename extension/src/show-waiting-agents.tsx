import { Icon, List, type LaunchProps } from "@raycast/api";
import { useCachedState } from "@raycast/utils";
import { useEffect, useRef, useState } from "react";
import { orUndefined } from "../../shared/errors";
import type { Ended, Row } from "../../shared/protocol";
import { groupByState } from "../../shared/sessions";
import { printable } from "../../shared/text";
import { STATE_NAMES } from "../../shared/wording";
import { EmptyView } from "./components/empty-view";
import type { Queue } from "./components/full-view";
import { ProblemItem } from "./components/problem-item";
import { PausedItem, SilencedItem } from "./components/quiet-items";
import { SessionFilter } from "./components/session-filter";
import { SessionItem } from "./components/session-item";
import { useClock } from "./hooks/use-clock";
import { useLiveSnapshot } from "./hooks/use-live-snapshot";
import { useSteadySelection } from "./hooks/use-steady-selection";
import { ALL, isLive, passing, sessionsIn } from "./lib/filter";
import { keepRunning } from "./lib/keep-running";
import { literal } from "./lib/markdown";
import { nextUnread, nextWait } from "./lib/next";
import { select } from "./lib/selection";
import { describeUsage } from "./lib/usage";

/** The id of an item that is no session. No session's id has a space. */
const noteId = (kind: "usage" | "paused" | "silenced" | "problem", key: string | number = 0) => `${kind} ${key}`;

export default function ShowWaitingAgents({ launchContext }: LaunchProps<{ launchContext?: { session?: string } }>) {
  // Before the snapshot's hook, so that the connection is still open when the list is left.
  useEffect(() => () => void select(), []);
  const { snapshot, problem } = useLiveSnapshot();
  const [filter, setFilter] = useState(ALL);
  const [showsDetail, setShowsDetail] = useCachedState("shows-detail", true);
  // The menu bar updates an older companion too, but the user may have turned that command off.
  useEffect(() => {
    orUndefined(keepRunning);
  }, []);

  const everySession = sessionsIn(snapshot);
  const visible = everySession.filter(passing(filter));
  const rows = visible.filter(isLive);
  const ended = visible.filter((session) => !isLive(session));
  const unread = visible.filter(({ unseen }) => unseen);
  const showsNotes = filter === ALL && visible.length > 0;
  const limits = (showsNotes && snapshot?.limits) || [];
  const problems = (filter === ALL && snapshot?.problems) || [];
  const silenced = snapshot?.silenced ?? [];
  const pausedUntil = snapshot?.pausedUntil ?? 0;
  const now = useClock([pausedUntil, ...limits.map(({ resetsAt }) => resetsAt)]);
  const usage = describeUsage(limits, now);
  const showsPause = showsNotes && pausedUntil > now;
  const silencedItems = showsNotes ? silenced : [];
  const ids = [
    ...visible.map(({ id }) => id),
    ...usage.map((_, i) => noteId("usage", i)),
    ...(showsPause ? [noteId("paused")] : []),
    ...silencedItems.map((project) => noteId("silenced", project)),
    ...problems.map((_, i) => noteId("problem", i)),
  ];

  // A pushed view keeps the handlers that it was opened with, and the rows change while it is open.
  const latest = useRef({ rows, unread });
  latest.current = { rows, unread };
  const onChoose = (id?: string) => void select(latest.current.rows.find((row) => row.id === id)?.id);
  const selection = useSteadySelection(ids, launchContext?.session, onChoose);
  // Opening the list is the user's act too. What Raycast selects later by itself is not.
  const hasChosen = useRef(false);
  useEffect(() => {
    if (!snapshot || hasChosen.current) return;
    hasChosen.current = true;
    onChoose(selection.props.selectedItemId ?? ids[0]);
  });

  const queue: Queue = {
    filter,
    move: (from, to) => selection.move(from.id, to.id),
    onAnswered(answered, request) {
      const wait = nextWait(latest.current.rows, answered, request);
      const next = wait ?? (request ? undefined : nextUnread(latest.current.unread, answered));
      if (next) selection.move(answered.id, next.id);
      return wait;
    },
  };

  const sectionOf = (title: string, sessions: (Row | Ended)[]) => (
    <List.Section key={title} title={title} subtitle={describeSize(sessions)}>
      {sessions.map((session) => (
        <SessionItem
          key={session.id}
          session={session}
          unread={unread}
          silenced={silenced}
          queue={queue}
          showsDetail={showsDetail}
          onToggleDetail={() => setShowsDetail(!showsDetail)}
        />
      ))}
    </List.Section>
  );

  return (
    <List
      isLoading={!snapshot && !problem}
      isShowingDetail={showsDetail && visible.length > 0}
      filtering={{ keepSectionOrder: true }}
      searchBarPlaceholder="Search by title, project, branch or request"
      searchBarAccessory={<SessionFilter sessions={everySession} value={filter} onChange={setFilter} />}
      {...selection.props}
    >
      {(snapshot || problem) && (
        <EmptyView problem={problem} hasSessions={everySession.length > 0} silenced={silenced} />
      )}
      {groupByState(rows).map((group) => sectionOf(STATE_NAMES[group.state], group.rows))}
      {ended.length > 0 && sectionOf("Recently Ended", ended)}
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
      {(showsPause || silencedItems.length > 0) && (
        <List.Section title="Alerts">
          {showsPause && <PausedItem id={noteId("paused")} until={pausedUntil} />}
          {silencedItems.map((project) => (
            <SilencedItem key={project} id={noteId("silenced", project)} project={project} />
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

/** Such as "5", or "5, 2 unseen". */
function describeSize(sessions: (Row | Ended)[]): string {
  const unseen = sessions.filter((session) => session.unseen).length;
  return unseen ? `${sessions.length}, ${unseen} unseen` : `${sessions.length}`;
}

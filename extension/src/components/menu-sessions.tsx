import { MenuBarExtra } from "@raycast/api";
import type { Row } from "../../../shared/protocol";
import { groupByState } from "../../../shared/sessions";
import { excerpt } from "../../../shared/text";
import { describeActivity, describePlace, describeReason, STATE_NAMES } from "../../../shared/wording";
import { clockTime } from "../lib/clock-time";
import { jumpTo, withHud } from "../lib/feedback";
import { rowIcon } from "../lib/icons";

export function MenuSessions({ rows }: { rows: Row[] }) {
  if (!rows.length) return <MenuBarExtra.Item title="No agent sessions" />;
  const taken = new Set<string>();
  return groupByState(rows).map(({ state, rows }) => (
    <MenuBarExtra.Section key={state} title={STATE_NAMES[state]}>
      {rows.map((row) => (
        <MenuBarExtra.Item
          key={row.id}
          icon={rowIcon(row)}
          title={unique(excerpt(row.title, 40), taken)}
          subtitle={[describePlace(row), describeReason(row), `since ${clockTime(row.since)}`]
            .filter(Boolean)
            .join(" · ")}
          tooltip={describeActivity(row) || undefined}
          onAction={withHud(() => jumpTo(row))}
        />
      ))}
    </MenuBarExtra.Section>
  ));
}

/** Raycast mixes up the actions of items that have the same title. */
function unique(title: string, taken: Set<string>): string {
  let candidate = title;
  for (let count = 2; taken.has(candidate); count++) candidate = `${title} (${count})`;
  taken.add(candidate);
  return candidate;
}

import { Clipboard, Icon, MenuBarExtra, showHUD } from "@raycast/api";
import type { Ended, Row } from "../../../shared/protocol";
import { groupByState } from "../../../shared/sessions";
import { describeActivity, describeEnd, describePlace, describeReason, STATE_NAMES } from "../../../shared/wording";
import { describeChanges } from "../../../shared/work-wording";
import { clockTime } from "../lib/clock-time";
import { ask } from "../lib/companion";
import { withHud } from "../lib/feedback";
import { agentIcon, endedIcon, stateColor, stateIcon } from "../lib/icons";
import { jumpTo, openSession } from "../lib/jump";
import { openList } from "../lib/launch";
import { digitShortcut } from "../lib/shortcuts";
import { uniqueTitles } from "../lib/unique-titles";

/** The most lines that a section takes, its submenu included. Waits are never folded. */
const MAX_LINES = 5;

export function MenuSessions({ rows, onChange }: { rows: Row[]; onChange(): unknown }) {
  if (!rows.length) return <MenuBarExtra.Item title="No agent sessions" />;
  const unique = uniqueTitles();
  return groupByState(rows).map(({ state, rows }) => {
    const items = rows.map((row, i) => {
      const title = unique(row.title);
      return (
        <MenuBarExtra.Item
          key={row.id}
          icon={iconOf(row)}
          title={title}
          subtitle={subtitleOf(row)}
          tooltip={describeActivity(row) || undefined}
          shortcut={state === "waiting" ? digitShortcut(i) : undefined}
          onAction={({ type }) => withHud(() => (type === "right-click" ? openList(row) : jumpTo(row)))()}
          alternate={<MenuBarExtra.Item {...alternateOf(row, title, onChange)} />}
        />
      );
    });
    const folded = state !== "waiting" && items.length > MAX_LINES ? items.splice(MAX_LINES - 1) : [];
    return (
      <MenuBarExtra.Section key={state} title={`${STATE_NAMES[state]} (${rows.length})`}>
        {items}
        {folded.length > 0 && (
          <MenuBarExtra.Submenu icon={Icon.Ellipsis} title={`${folded.length} More ${STATE_NAMES[state]}`}>
            {folded}
          </MenuBarExtra.Submenu>
        )}
      </MenuBarExtra.Section>
    );
  });
}

/** An item has one icon. It is the agent's, unless the state is one that the heading does not tell. */
const iconOf = (row: Row) =>
  row.muted || row.snoozedUntil || row.reason === "failed" || row.stuckSince
    ? stateIcon(row)
    : agentIcon(row.agent, stateColor(row));

const subtitleOf = (row: Row) =>
  [
    describePlace(row),
    row.surface,
    describeReason(row),
    row.changes && describeChanges(row.changes),
    row.dropped && "message not delivered",
    `since ${clockTime(row.since)}`,
    row.muted ? "snoozed" : row.snoozedUntil && `snoozed until ${clockTime(row.snoozedUntil)}`,
  ]
    .filter(Boolean)
    .join(" · ");

/** What the item becomes while Option is held. */
function alternateOf(row: Row, title: string, onChange: () => unknown): MenuBarExtra.Item.Props {
  const unmute = () => ask("mute", { session: row.id, muted: false }).then(onChange);
  const dismiss = () => ask("dismiss", { session: row.id }).then(onChange);
  if (row.muted) return { icon: Icon.Bell, title: `End Snooze for ${title}`, onAction: withHud(unmute) };
  if (row.unseen) return markSeenLook(row, title, onChange);
  if (row.unconfirmed)
    return { icon: Icon.Check, title: `${title} Is Not Waiting Any More`, onAction: withHud(dismiss) };
  return { icon: Icon.List, title: `Show ${title} in List`, onAction: withHud(() => openList(row)) };
}

const markSeenLook = ({ id }: Row | Ended, title: string, onChange: () => unknown): MenuBarExtra.Item.Props => ({
  icon: Icon.Eye,
  title: `Mark ${title} as Seen`,
  onAction: withHud(() => ask("markSeen", { session: id }).then(onChange)),
});

/** A session that has died stays in sight until it is resumed or marked as seen. */
export function MenuDeaths({ deaths, onChange }: { deaths: Ended[]; onChange(): unknown }) {
  if (!deaths.length) return null;
  const unique = uniqueTitles();
  return (
    <MenuBarExtra.Section title={`Died (${deaths.length})`}>
      {deaths.map((each) => {
        const title = unique(each.title);
        return endedItem(each, title, <MenuBarExtra.Item {...markSeenLook(each, title, onChange)} />);
      })}
    </MenuBarExtra.Section>
  );
}

export function MenuEnded({ ended }: { ended: Ended[] }) {
  if (!ended.length) return null;
  const unique = uniqueTitles();
  return (
    <MenuBarExtra.Submenu icon={Icon.Clock} title="Recently Ended">
      {ended.map((each) => {
        const title = unique(each.title);
        return endedItem(each, title, each.resumeCommand ? copyItem(title, each.resumeCommand) : undefined);
      })}
    </MenuBarExtra.Submenu>
  );
}

const endedItem = (ended: Ended, title: string, alternate: MenuBarExtra.Item.Props["alternate"]) => (
  <MenuBarExtra.Item
    key={ended.id}
    icon={endedIcon(ended)}
    title={`Resume ${title}`}
    subtitle={[describePlace(ended), describeEnd(ended), clockTime(ended.endedAt)].filter(Boolean).join(" · ")}
    onAction={withHud(() => openSession(ended))}
    alternate={alternate}
  />
);

function copyItem(title: string, command: string) {
  async function copy() {
    await Clipboard.copy(command);
    await showHUD("Copied the resume command");
  }
  return (
    <MenuBarExtra.Item icon={Icon.Clipboard} title={`Copy Resume Command for ${title}`} onAction={withHud(copy)} />
  );
}

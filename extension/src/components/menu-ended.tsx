import { Clipboard, Icon, MenuBarExtra, showHUD } from "@raycast/api";
import type { Ended } from "../../../shared/protocol";
import { describeEnd, describePlace } from "../../../shared/wording";
import { clockTime } from "../lib/clock-time";
import { openSession, withHud } from "../lib/feedback";
import { endedIcon } from "../lib/icons";
import { uniqueTitles } from "../lib/unique-titles";

export function MenuEnded({ ended }: { ended: Ended[] }) {
  if (!ended.length) return null;
  const unique = uniqueTitles();
  return (
    <MenuBarExtra.Submenu icon={Icon.Clock} title="Recently Ended">
      {ended.map((each) => {
        const title = unique(each.title);
        const command = each.resumeCommand;
        return (
          <MenuBarExtra.Item
            key={each.id}
            icon={endedIcon(each)}
            title={`Resume ${title}`}
            subtitle={[describePlace(each), describeEnd(each), clockTime(each.endedAt)].filter(Boolean).join(" · ")}
            onAction={withHud(() => openSession(each))}
            alternate={
              command ? (
                <MenuBarExtra.Item
                  icon={Icon.Clipboard}
                  title={`Copy Resume Command for ${title}`}
                  onAction={withHud(() => copy(command))}
                />
              ) : undefined
            }
          />
        );
      })}
    </MenuBarExtra.Submenu>
  );
}

async function copy(command: string) {
  await Clipboard.copy(command);
  await showHUD("Copied the resume command");
}

import { messageOf } from "../../../shared/errors";
import { shellCommand } from "../../../shared/text";
import { findProgram, run } from "../../system/run";
import { joinLines, type Banner, type Channel, type Notice } from "./channel";
import { closeNotification, showNotification, type Notification } from "./notification-service";

/** Longer than a jump or an answer can take. */
const PRESS_MS = 30_000;

export const linux: Channel = {
  // From the freedesktop sound theme.
  sounds: {
    waiting: "message-new-instant",
    finished: "complete",
    failed: "dialog-warning",
    notice: "dialog-information",
  },
  remedy: { advice: "Run a notification service, such as dunst.", action: { name: "test-alert" } },

  async show(banner, last, { changed }) {
    const actions = { default: "Jump", ...(banner.buttons && { allow: "Allow", deny: "Deny" }) };
    const listener = { onAction: (name: string) => press(banner, name), onClosed: () => changed({}) };
    const notification = { ...sounded(banner), actions, staysUp: banner.kind === "waiting" };
    changed({ notification: await showNotification(notification, last.notification, listener) });
  },

  async withdraw(_, { notification }) {
    if (notification) await closeNotification(notification);
  },

  announce: (notice) => showNotification(sounded(notice)).then(() => undefined, messageOf),
};

/** Many services ignore a banner's sound, so it is played here where that is possible. */
function sounded({ title, subtitle, heading, body, sound }: Notice): Notification {
  const player = sound && findProgram("canberra-gtk-play");
  if (player) void run(player, ["--id", sound]);
  return { summary: title, body: joinLines(subtitle, heading, body), sound: player ? undefined : sound };
}

function press({ onClick, buttons }: Banner, action: string): void {
  const command =
    buttons && action !== "default" ? `${buttons.onAnswer} ${shellCommand(buttons.request, action)}` : onClick;
  void run("/bin/sh", ["-c", command], { timeoutMs: PRESS_MS });
}

import { run } from "../system/run";
import type { Channel } from "./channel";
import { notify, terminalNotifier } from "./notifier";

// The text reaches the script as arguments, never as source.
const display = (withSound: boolean) => `on run argv
display notification (item 3 of argv) with title (item 1 of argv) subtitle (item 2 of argv)${withSound ? " sound name (item 4 of argv)" : ""}
end run`;

/** terminal-notifier drops one leading backslash. */
const literal = (text: string) => text.replace(/^\\/, "\\\\");

export const macos: Channel = {
  literal,
  sounds: { waiting: "Ping", finished: "Glass", failed: "Basso" },
  remedy: "Allow terminal-notifier in System Settings > Notifications, then run `beckon doctor --test-alert`.",

  async show({ session, title, subtitle, body, sound, onClick }, { failed }) {
    const cause = await notify({
      title: literal(title),
      subtitle: literal(subtitle),
      message: literal(body),
      sound,
      group: session,
      execute: onClick,
    });
    if (cause) failed(cause);
  },

  async withdraw(session) {
    // Not through node-notifier, which leaves standard input open: with no message, the program would wait on it.
    await run(terminalNotifier(), ["-remove", session]);
  },

  fallBack: ({ title, subtitle, body, sound }) =>
    run("osascript", ["-e", display(!!sound), "--", title, subtitle, body, sound ?? ""]),
};

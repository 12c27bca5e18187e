import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { osascriptArgs } from "../../../shared/osascript";
import { run } from "../../system/run";
import { joinLines, type Channel, type Notice } from "./channel";
import { releaseWaiters, showWithButtons } from "./macos-buttons";
import { notify, terminalNotifier } from "./notifier";

/** In JavaScript for Automation, since plain AppleScript cannot read standard input. */
export const DISPLAY_SCRIPT = `ObjC.import("Foundation");
function run([withTitle, subtitle]) {
  const input = $.NSFileHandle.fileHandleWithStandardInput.readDataToEndOfFile;
  const app = Application.currentApplication();
  app.includeStandardAdditions = true;
  app.displayNotification($.NSString.alloc.initWithDataEncoding(input, $.NSUTF8StringEncoding).js, { withTitle, subtitle });
}`;

/** The user's own sounds come first, as they do for a banner. */
function soundFile(name: string): string {
  const own = [homedir(), "/"].flatMap((root) =>
    ["aiff", "wav", "caf"].map((format) => join(root, "Library/Sounds", `${name}.${format}`)),
  );
  return own.find(existsSync) ?? `/System/Library/Sounds/${name}.aiff`;
}

const messageIn = ({ heading, body }: Notice) => joinLines(heading, body);

/** A waiting notifier that is ended removes whatever banner has its group by then, so that group is for buttons alone. */
const buttonsGroup = (session: string) => `${session} buttons`;

export const macos: Channel = {
  sounds: { waiting: "Ping", finished: "Glass", failed: "Basso", notice: "Ping" },
  remedy: { action: { name: "show-checks" } },

  async show(banner, _, events) {
    const { session, title, subtitle, sound, onClick: execute, buttons } = banner;
    const options = { title, subtitle, sound, execute, group: buttons ? buttonsGroup(session) : session };
    if (buttons) return showWithButtons(options, messageIn(banner), buttons, events);
    const cause = await notify(options, messageIn(banner));
    if (cause) events.failed(cause);
  },

  async withdraw(session, { process: waiter }) {
    await releaseWaiters(buttonsGroup(session), waiter);
    for (const group of waiter ? [buttonsGroup(session), session] : [session])
      await run(terminalNotifier(), ["-remove", group]);
  },

  announce: (notice) => notify({ title: notice.title, sound: notice.sound }, messageIn(notice)),

  // osascript shows nothing, and reports no error, until Script Editor may send notifications. afplay needs no permission.
  fallBack(notice) {
    const { title, subtitle = "", sound } = notice;
    const args = ["-l", "JavaScript", ...osascriptArgs(DISPLAY_SCRIPT, [title, subtitle])];
    return Promise.all([
      run("osascript", args, { input: messageIn(notice) }),
      sound && run("afplay", [soundFile(sound)]),
    ]);
  },
};

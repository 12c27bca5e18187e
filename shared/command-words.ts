import type { Action } from "./actions";
import { shellCommand } from "./text";

const beckon = (...words: string[]) => `\`${shellCommand("beckon", ...words)}\``;

/** An action as the command line words it. No message names a command itself, since Raycast shows messages too. */
export function commandWords(action: Action): string | undefined {
  switch (action.name) {
    case "start":
      return "Start it with `beckon start`.";
    case "stop":
      return "Stop it with `beckon stop`.";
    case "restart":
      return "Run `beckon stop`, then `beckon start`.";
    case "resume-alerts":
      return "`beckon resume` ends the pause.";

    case "set-up":
      return "Run `beckon setup`.";
    case "repair-app":
    case "install-service":
    case "allow-banners":
      return "Run `beckon setup`.";
    case "import-extension":
      return "`beckon setup` imports the extension.";
    case "connect":
      return `Run ${beckon("connect", action.agent, action.folder)}.`;
    case "change-setting":
      return `Set it with \`beckon config set ${action.key} <value>\`.`;
    case "move-home":
      return "Set it with BECKON_HOME.";

    case "show-checks":
      return "Run `beckon doctor`.";
    case "test-alert":
    case "notification-settings":
      return "Then test it with `beckon doctor --test-alert`.";

    case "list-sessions":
      return "See `beckon list`.";
    case "show-session":
      return `Read it with ${beckon("show", action.session)}.`;
    case "focus":
      return `Go there with ${beckon("focus", action.session)}.`;
    case "open-session":
      return `Open it with ${beckon("open", action.session)}.`;
    case "new-session":
      return "To start one: `beckon new`.";

    case "list-remotes":
      return "See `beckon remote list`.";
    case "retry-remote":
      return `${beckon("remote", "retry", action.remote)} tries at once, and ${beckon("remote", "remove", action.remote)} stops following it.`;
    case "update-remote":
      return `Run ${beckon("remote", "add", action.remote, "--install")}.`;

    // These have no command, so the advice beside them says what to do.
    case "edit-config":
    case "show-menu-bar":
    case "privacy-settings":
      return undefined;
  }
}

import { Icon, open, openExtensionPreferences } from "@raycast/api";
import type { Action } from "../../../shared/actions";
import type { Change } from "../../../shared/steps";
import { BeckonError, NOT_RUNNING, toProblem, type Problem } from "../../../shared/errors";
import { installedCopy } from "../../../shared/installed";
import { ask, paths } from "./companion";
import { jumpTo, openSession } from "./jump";
import { launch, openList, startSession } from "./launch";
import { manage } from "./manage";

/** An action as a button. It shows no toast of its own, so it also suits the menu. */
export interface Fix {
  title: string;
  icon: Icon;
  run(): Promise<unknown>;
  /** The action as a sentence, unless the advice beside it says enough. */
  words?: string;
}

const SYSTEM_SETTINGS = "x-apple.systempreferences:com.apple.preference";
export const NOTIFICATION_SETTINGS = `${SYSTEM_SETTINGS}.notifications`;

export const MANAGE: Fix = { title: "Manage Beckon", icon: Icon.WrenchScrewdriver, run: () => launch("manage-beckon") };

const TITLES: Partial<Record<Change["name"], string>> = {
  start: "Start Beckon",
  stop: "Stop Beckon",
  restart: "Restart Beckon",
  "install-service": "Start at Login",
  "leave-login": "Stop Starting at Login",
  link: "Add Link",
  unlink: "Remove Link",
  "allow-banners": "Allow Banners",
  "resume-alerts": "Resume Alerts",
  "retry-remote": "Retry",
  "update-remote": "Install Beckon There",
  "open-session": "Open in Terminal",
};

/** The title of the button that makes a change. */
export const titleOf = ({ name }: Change): string => TITLES[name] ?? "Repair";

const inManage = (what: string): Fix => ({ ...MANAGE, words: `${what} in Manage Beckon.` });
const opening = (title: string, target: string): Fix => ({ title, icon: Icon.Gear, run: () => open(target) });
const unnamed = (id: string) => ({ id, title: "the session" });

const starting = (icon: Icon, change: Change): Fix => ({
  title: titleOf(change),
  icon,
  run: () => carryOut(change),
  words: `Choose ${titleOf(change)} in the menu bar or the list.`,
});

/** An action as Raycast offers it. A change to the user's files leads to Manage Beckon, which shows it first. */
export function fixFor(action: Action): Fix {
  switch (action.name) {
    case "start":
      return starting(Icon.Play, { name: "start" });
    case "restart":
      return starting(Icon.RotateClockwise, { name: "restart" });
    case "stop":
      return inManage("Stop it");
    case "resume-alerts":
      return { title: titleOf(action), icon: Icon.Bell, run: () => ask("pause", { seconds: 0 }) };

    case "set-up":
      return inManage("Repair it");
    case "repair-app":
    case "connect":
      return inManage("Repair it");
    case "install-service":
    case "allow-banners":
      return inManage("Turn it on");
    case "change-setting":
      return inManage("Change the settings");
    case "show-checks":
      return inManage("See the checks");
    case "test-alert":
      return inManage("Then start a test wait");
    case "list-remotes":
      return inManage("See the machines");
    case "retry-remote":
      return inManage(`Retry or remove ${action.remote}`);
    case "update-remote":
      return inManage(`Choose ${titleOf(action)} for ${action.remote}`);

    case "list-sessions":
    case "show-session": {
      const run = () => openList("session" in action ? { id: action.session } : undefined);
      return { title: "Show Waiting Agents", icon: Icon.List, run, words: "See the list of sessions." };
    }
    case "focus": {
      const run = () => jumpTo(unnamed(action.session));
      return { title: "Jump to Session", icon: Icon.ArrowRight, run, words: "Jump to the session instead." };
    }
    case "open-session":
      return { title: titleOf(action), icon: Icon.Terminal, run: () => openSession(unnamed(action.session)) };
    case "new-session":
      return { title: "Start Agent Session", icon: Icon.Plus, run: () => startSession() };

    case "move-home": {
      const words = "Set Beckon Folder in the extension's preferences.";
      return { title: "Open Extension Preferences", icon: Icon.Gear, run: openExtensionPreferences, words };
    }
    // Whoever reads this in Raycast has the extension, so it needs no importing.
    case "import-extension":
    case "show-menu-bar":
      return { title: "Show Menu Bar", icon: Icon.AppWindow, run: () => launch("agent-status") };
    case "edit-config":
      return opening("Open Settings File", paths().config);
    case "notification-settings":
      return opening("Open Notification Settings", NOTIFICATION_SETTINGS);
    case "privacy-settings":
      return opening("Open Privacy Settings", `${SYSTEM_SETTINGS}.security`);
  }
}

export const needsSetup = ({ code }: Problem): boolean => code === NOT_RUNNING && !installedCopy(paths());

/** A problem in Raycast's words, with the button that mends it or leads to where it is mended. */
export function explain(problem: Problem): { message: string; remedy: string; fix?: Fix } {
  const { message, remedy, advice, action } = problem;
  if (needsSetup(problem)) {
    // One that was started by hand can hang, and that is then the news.
    const cause = action?.name === "start" ? "Beckon is not set up." : message;
    return { message: cause, remedy: "Set it up in Manage Beckon.", fix: { ...MANAGE, title: "Set Up Beckon" } };
  }
  if (!action) return { message, remedy };
  const fix = fixFor(action);
  return { message, remedy: [advice, fix.words].filter(Boolean).join(" "), fix };
}

/** For a place that has room for text alone. */
export function describeFailure(error: unknown): string {
  const { message, remedy } = explain(toProblem(error));
  return `${message} ${remedy}`.trim();
}

async function carryOut(action: Change): Promise<void> {
  const [outcome] = await manage({ ask: "apply", steps: [{ action }] });
  if (outcome?.problem) throw BeckonError.from(outcome.problem);
}

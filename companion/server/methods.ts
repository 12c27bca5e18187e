import { existsSync } from "node:fs";
import type { Result } from "../../shared/protocol";
import { AGENTS } from "../agents/index";
import type { Observers } from "../agents/observers";
import type { Alerter } from "../alerts/alerter";
import type { MenuBar } from "../alerts/menu-bar";
import type { Holds } from "../answers/holds";
import { createLauncher } from "../launch/new";
import type { Claim } from "../sessions/evidence";
import { judge } from "../sessions/judge";
import type { Ledger } from "../sessions/ledger";
import type { Config } from "../system/keys";
import type { Terminals } from "../terminals/terminals";
import type { Tracker } from "../tracking/tracker";
import { answerHandlers } from "./answers";
import type { Handlers } from "./clients";
import { jumpHandlers } from "./jumps";
import { findSession } from "./lookup";

interface Parts {
  ledger: Ledger;
  tracker: Tracker;
  alerter: Alerter;
  menuBar: MenuBar;
  terminals: Terminals;
  holds: Holds;
  agents: Observers;
  recentFolders(): string[];
  /** The command that runs Beckon. */
  beckon(): string[];
  config(): Config;
  status(): Result<"status">;
  broadcast(): void;
}

export function createHandlers(parts: Parts): Handlers {
  const { ledger, tracker, alerter, menuBar, status, broadcast } = parts;
  const find = (name: string) => findSession(ledger, name);

  function userSays(name: string, claim: Claim) {
    tracker.report([{ ...claim, session: find(name).row.id, source: "you", at: Date.now() }]);
    tracker.flush();
    return {};
  }

  return {
    ...jumpHandlers({ ...parts, onSeen: (session) => userSays(session, { type: "viewed" }) }),
    ...answerHandlers(parts),
    ...createLauncher(ledger, parts.terminals, parts.beckon),
    status,
    markSeen: ({ session }) => userSays(session, { type: "viewed" }),
    mute: ({ session, muted }) => userSays(session, { type: "muted", muted }),

    pause({ seconds }) {
      alerter.pause(seconds ? Date.now() + seconds * 1000 : undefined);
      broadcast();
      return { pausedUntil: alerter.pausedUntil() };
    },

    launchOptions() {
      const installed = AGENTS.filter(({ installer }) => installer.detect().length);
      const agents = (installed.length ? installed : AGENTS).map(({ name, label }) => ({ name, label }));
      return { agents, folders: parts.recentFolders().filter((folder) => existsSync(folder)) };
    },

    explain({ session: name }) {
      const { row, session } = find(name);
      const doubt =
        row.state === "stale" ? " But ten minutes have passed with no word, and no witness vouches for it." : "";
      const because = judge(session, Date.now()).because + doubt;
      return { session: row, because, pid: session.facts.process?.pid, evidence: session.trail };
    },

    menuBarFetched({ deeplink, byUser }) {
      menuBar.fetched(deeplink, byUser);
      return {};
    },

    wakeMenuBar: async () => ({ sent: await menuBar.wake() }),

    async testAlert({ session }) {
      if (session) alerter.insist(find(session).row);
      else await alerter.announce("Beckon", "This is a test alert. Notifications work.");
      return {};
    },
  };
}

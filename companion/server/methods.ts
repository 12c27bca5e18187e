import { BeckonError } from "../../shared/errors";
import type { Jump, Result, Row } from "../../shared/protocol";
import { excerpt } from "../../shared/text";
import { describeJump, NOBODY_WAITS } from "../../shared/wording";
import type { Alerter } from "../alerts/alerter";
import type { MenuBar } from "../alerts/menu-bar";
import type { Claim } from "../sessions/evidence";
import { judge } from "../sessions/judge";
import type { Ledger } from "../sessions/ledger";
import { chooseNext, type Round } from "../sessions/next";
import { unreached } from "../terminals/host";
import { jump } from "../terminals/jump";
import type { Tracker } from "../tracking/tracker";
import type { Handlers } from "./clients";

interface Parts {
  ledger: Ledger;
  tracker: Tracker;
  alerter: Alerter;
  menuBar: MenuBar;
  status(): Result<"status">;
}

export function createHandlers({ ledger, tracker, alerter, menuBar, status }: Parts): Handlers {
  let round: Round | undefined;

  function find(name: string) {
    const row = ledger.row(name) ?? findByPrefix(ledger.rows(), name);
    const session = row && ledger.get(row.id);
    if (session) return { row, session };
    throw new BeckonError(
      "no-session",
      `There is no session "${excerpt(name, 60)}".`,
      "It may have ended. See `beckon list`.",
    );
  }

  function userSays(name: string, claim: Claim) {
    tracker.report([{ ...claim, session: find(name).row.id, source: "you", at: Date.now() }]);
    tracker.flush();
    return {};
  }

  async function visit(name: string): Promise<Jump> {
    const { session } = find(name);
    const outcome = await jump(session.facts);
    if (outcome.reached !== "none" && ledger.row(session.id)?.unseen) userSays(session.id, { type: "viewed" });
    return outcome;
  }

  return {
    status,
    markSeen: ({ session }) => userSays(session, { type: "viewed" }),
    mute: ({ session, muted }) => userSays(session, { type: "muted", muted }),

    async focus({ session, fromBanner }) {
      const { title } = find(session).row;
      const outcome = await visit(session);
      // A click has nowhere else to say why nothing happened.
      if (fromBanner && outcome.reached === "none") await alerter.announce("Beckon", describeJump(outcome, title));
      return outcome;
    },

    async next() {
      const choice = chooseNext(ledger.rows(), round, Date.now());
      round = choice.round;
      if (!choice.row) return { ...unreached(NOBODY_WAITS), session: null };
      return { ...(await visit(choice.row.id)), session: choice.row };
    },

    getRequest({ request: id }) {
      const request = ledger
        .all()
        .flatMap(({ requests }) => requests)
        .find((open) => open.id === id);
      if (!request) throw new BeckonError("no-request", "That request is no longer open.", "See `beckon list`.");
      const { kind, summary = "", parts = [] } = request;
      return { id, kind, summary, parts, answerable: false };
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

    async testAlert() {
      await alerter.announce("Beckon", "This is a test alert. Notifications work.");
      return {};
    },
  };
}

/** People type the start of an id, with or without the agent's name. */
function findByPrefix(rows: Row[], prefix: string): Row | undefined {
  const matches = rows.filter(({ id, agent }) => id.startsWith(prefix.includes(":") ? prefix : `${agent}:${prefix}`));
  if (matches.length < 2) return matches[0];
  const ids = matches.map(({ id }) => id).join(", ");
  throw new BeckonError(
    "ambiguous",
    `"${prefix}" fits ${matches.length} sessions.`,
    `Name one of ${excerpt(ids, 400)}.`,
  );
}

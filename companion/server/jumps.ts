import type { Jump, Result } from "../../shared/protocol";
import { describeJump, NOBODY_WAITS } from "../../shared/wording";
import type { Alerter } from "../alerts/alerter";
import type { Ledger } from "../sessions/ledger";
import { chooseNext, type Round } from "../sessions/next";
import type { Config } from "../system/keys";
import type { Terminals } from "../terminals/terminals";
import { unreached } from "../terminals/jump";
import type { Handlers } from "./clients";
import { findSession } from "./lookup";

interface Parts {
  ledger: Ledger;
  alerter: Alerter;
  terminals: Terminals;
  config(): Config;
  onSeen(session: string): void;
}

/** The methods that take the user to a session, or say whether they could. */
export function jumpHandlers({
  ledger,
  alerter,
  terminals,
  config,
  onSeen,
}: Parts): Pick<Handlers, "focus" | "next" | "open" | "reach"> {
  let round: Round | undefined;
  let last: { session: string; jump: Result<"reach">["lastJump"] } | undefined;

  async function visit(name: string, fromBanner = false): Promise<Jump> {
    const { session } = findSession(ledger, name);
    const outcome = await terminals.jump(session.facts);
    last = { session: session.id, jump: { ...outcome, at: Date.now(), fromBanner } };
    if (outcome.reached !== "none" && ledger.row(session.id)?.unseen) onSeen(session.id);
    return outcome;
  }

  return {
    async focus({ session, fromBanner }) {
      const { title } = findSession(ledger, session).row;
      const outcome = await visit(session, fromBanner);
      // A click has nowhere else to say why it fell short.
      const fellShort = outcome.reached === "none" || outcome.obstacle;
      if (fromBanner && fellShort)
        await alerter.announce("Beckon", describeJump(outcome, config()["alerts.showText"] ? title : "the session"));
      return outcome;
    },

    async next() {
      const choice = chooseNext(ledger.rows(), round, Date.now());
      round = choice.round;
      if (!choice.row) return { ...unreached(NOBODY_WAITS), session: null };
      return { ...(await visit(choice.row.id)), session: choice.row };
    },

    async open({ session }) {
      const { command, ...outcome } = await visit(session);
      if (!command) return outcome;
      await terminals.open(command);
      return { reached: "window", confirmed: false, reason: "a new terminal" };
    },

    async reach({ session: name, checkView }) {
      const { id, facts } = findSession(ledger, name).session;
      const inView = checkView ? await terminals.isInView(facts) : undefined;
      return { ...(await terminals.foresee(facts)), inView, lastJump: last?.session === id ? last.jump : undefined };
    },
  };
}

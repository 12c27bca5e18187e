import { BeckonError } from "../../shared/errors";
import type { Feed } from "../feed/feed";
import { probe } from "../system/processes";
import type { Handlers } from "./handlers";
import { findRow } from "./lookup";

/** The methods that end a session of this machine, and clear up after it. */
export const endingMethods = (feed: Feed): Handlers<"end" | "worktree" | "removeWorktree"> => ({
  async end({ session }) {
    const target = findRow(feed.own, session).endable && feed.ledger.get(session)?.facts.terminal?.process;
    if (!target || typeof (await probe(target)) !== "object")
      throw new BeckonError("refused", "That session is not idle in a terminal.", "Interrupt it first.");
    process.kill(target.pid, "SIGHUP");
    return {};
  },
  worktree: () => ({}),
  removeWorktree() {
    throw new BeckonError("refused", "Beckon did not make that session's folder.", "Remove it with git.");
  },
});

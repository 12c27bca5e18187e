import { BeckonError, orUndefined } from "../../shared/errors";
import type { Row } from "../../shared/protocol";
import { excerpt } from "../../shared/text";
import type { Feed } from "../feed/feed";
import type { ProcessId } from "../sessions/evidence";
import type { Session } from "../sessions/session";
import { probe } from "../system/processes";
import { becomesTrue } from "../system/wait";
import type { Handlers } from "./handlers";
import { findRow } from "./lookup";
import { resetTerminal, showCursor } from "./terminal-reset";
import { worktreeMethods } from "./worktree-removal";

const EXIT_MS = 10_000;

const refusal = (message: string, remedy: string) => new BeckonError("refused", message, remedy);
const unsure = () => refusal("Beckon cannot be sure which process shows that session.", "Quit it in its terminal.");

/** The methods that end a session of this machine, and clear up after it. */
export function endingMethods(feed: Feed): Handlers<"end" | "worktree" | "removeWorktree"> {
  const shownBy = ({ pid }: ProcessId) => feed.ledger.all().filter(({ facts }) => facts.terminal?.process?.pid === pid);

  /** The process that shows a session. Throws unless all that it shows is at rest. */
  function processToEnd(id: string): ProcessId {
    feed.flush();
    const row = findRow(feed.own, id);
    const { terminal, mayBeCovered } = feed.ledger.get(row.id)?.facts ?? {};
    const target = terminal?.process;
    if (!row.endable || !target) throw whyNotEndable(row);
    if (mayBeCovered) throw unsure();
    const busy = shownBy(target).find((each) => !isAtRest(each));
    if (!busy) return target;
    throw refusal(
      `The same agent also has "${excerpt(feed.ledger.row(busy.id)?.title ?? busy.id, 60)}", which is not idle.`,
      "Let that finish first.",
    );
  }

  async function end({ session }: { session: string }) {
    const target = processToEnd(session);
    const found = target.start ? await probe(target) : "unknown";
    if (found === "gone") throw refusal("That session has ended already.", "There is nothing to do.");
    // A turn may have begun during the probe.
    if (found === "unknown" || processToEnd(session).pid !== target.pid) throw unsure();
    if (found.isStopped) throw refusal("That session is suspended.", "Type fg in its terminal first.");

    const leaving = shownBy(target);
    const { agent } = findRow(feed.own, session);
    await resetTerminal(agent, found.tty);
    orUndefined(() => process.kill(target.pid, "SIGTERM"));
    if (!(await becomesTrue(async () => (await probe(target)) === "gone", EXIT_MS, 100)))
      throw new BeckonError("failed", "The agent was asked to quit, but is still running.", {
        action: { name: "focus", session },
      });
    // A server would keep the conversation for a while after its terminal has gone.
    for (const { id } of leaving) feed.reportNow(id, { type: "ended" });
    await showCursor(agent, found.tty);
    return {};
  }

  return { end, ...worktreeMethods(feed) };
}

const isAtRest = ({ shown, subagentsAtWork }: Session) => shown?.state === "idle" && !shown.stale && !subagentsAtWork;

function whyNotEndable({ state }: Row): BeckonError {
  if (state === "running" || state === "waiting")
    return refusal("That session is in the middle of a turn.", "Interrupt it first, or let it finish.");
  return refusal("Beckon can end only an agent that is idle in a terminal of its own.", "Quit it where it runs.");
}

// What the servers of OpenCode 1 and 2 have in common.
import { setTimeout as sleep } from "node:timers/promises";
import type { Asked, Exchange, Given, Receipt } from "../reports";
import { createLink } from "../../kit/link";
import { createTracker, type Session, type Tracker } from "./tracker";

/** Within this time after Beckon's answer has failed, the event of one that came first has arrived. */
const CROSSING_MS = 100;

/** What each version does in its own way. Each rejects if OpenCode refuses. */
export interface Calls {
  read(conversation: string): Promise<Exchange>;
  answer(asker: Session, request: Asked, given: Given): Promise<unknown>;
  interrupt(root: Session): Promise<unknown>;
}

/** `serverUrl` is for a server that other programs can attach to. */
export function createReporter(serverUrl?: string) {
  const link = createLink("opencode", () => tracker.repeat());
  const tracker: Tracker = createTracker({
    send(report) {
      const { type } = report.event;
      // OpenCode's exit waits for this report, and the queue is long if the companion hangs.
      return link.send(type, { serverUrl, ...report }, { skipsQueue: type === "leaving" });
    },
    after: (ms, run) => setTimeout(run, ms).unref(),
  });

  /** Takes orders. Returns the function to call when OpenCode unloads the plugin. */
  function connect(calls: Calls): () => Promise<void> {
    const stopped = new AbortController();
    link.connect(
      {
        read: ({ conversation }) => calls.read(conversation),
        answer: ({ request, answer }) => give(tracker, calls, request, answer as Given),
        interrupt: ({ conversation }) => interrupt(tracker, calls, tracker.describe(conversation, {})),
      },
      stopped.signal,
    );
    return () => {
      stopped.abort();
      return tracker.announceExit();
    };
  }

  return { tracker, connect };
}

async function give(tracker: Tracker, calls: Calls, id: string, given: Given): Promise<Receipt> {
  const open = tracker.requests.get(id);
  try {
    if (open) {
      await calls.answer(open.session, open.request, given);
      return "taken";
    }
  } catch (error) {
    // The terminal's answer may have been on its way.
    await sleep(CROSSING_MS);
    if (tracker.requests.has(id)) throw error;
  }
  return tracker.wasApproved(id) ? "approved" : "answered";
}

async function interrupt(tracker: Tracker, calls: Calls, root: Session) {
  // An interrupt alone would leave a dialog on the screen. One refusal may take the others with it.
  for (const { session, request } of tracker.openIn(root)) {
    if (!request.form) await calls.answer(session, request, { decision: "reject" }).catch(() => {});
  }
  await calls.interrupt(root);
}

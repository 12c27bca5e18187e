import { isDeepStrictEqual } from "node:util";
import type { Claim } from "../../sessions/evidence";
import type { Session } from "../../sessions/session";
import type { Observer, ObserverContext } from "../agent";
import { about, opened } from "../kit/claims";
import { parsePayload } from "../kit/fields";
import { FROM_SUBAGENT } from "./events";
import type { HoldFor } from "./hook-output";
import { payload as payloadSchema } from "./payload";
import { describeCall } from "./tools";
import { callsIn, subagentTranscripts } from "./transcript";

const SEVERAL = "Several dialogs were open when Beckon restarted, and it cannot tell which of them still are.";

/** Gives the requests of the state file their text and their hooks back. The pid file has closed those that it could. */
export function createRecovery(
  { sessions, report, clock }: ObserverContext,
  transcriptOf: (session: Session) => string | undefined,
  holdFor: HoldFor,
): Pick<Observer, "recover" | "renewHold"> {
  const crowded = new Set(sessions.all().flatMap(({ id, requests }) => (requests.length > 1 ? id : [])));
  /** While a second dialog is open, neither the pid file nor the transcript shows that the first was answered. */
  const isInDoubt = (session: Session) =>
    crowded.has(session.id) ||
    subagentTranscripts(transcriptOf(session)).some((transcript) => callsIn(transcript).at(-1)?.isSettled === false);

  return {
    recover(session) {
      const own = transcriptOf(session);
      const ofSubagents = session.requests.some(({ outlivesTurn }) => outlivesTurn) ? subagentTranscripts(own) : [];
      const doubt = isInDoubt(session) ? SEVERAL : undefined;
      const claims = [own, ...ofSubagents].flatMap((transcript) =>
        callsIn(transcript).flatMap((call): Claim[] => {
          const { key } = session.requests.find((open) => open.key === call.tool_use_id) ?? {};
          if (!key) return [];
          if (call.isSettled) return [{ type: "request-closed", key }];
          return [opened(key, describeCall(call), { cannotAnswer: transcript === own ? doubt : FROM_SUBAGENT })];
        }),
      );
      report(about(session.id, claims, "transcript", clock.now()));
    },

    renewHold(session, { key }, memo) {
      // A hook outlives a Yes in the terminal, so its return proves nothing by itself.
      if (session.witness?.state !== "waiting") return undefined;
      const payload = parsePayload(payloadSchema, memo);
      const alike = callsIn(transcriptOf(session)).findLast(({ tool_input }) =>
        isDeepStrictEqual(tool_input, payload.tool_input),
      );
      const cannotAnswer = isInDoubt(session) ? SEVERAL : undefined;
      const claim: Claim = alike?.isSettled
        ? { type: "request-closed", key }
        : opened(key, describeCall(payload), { cannotAnswer });
      report(about(session.id, [claim], "held hook", clock.now()));
      return cannotAnswer ? undefined : holdFor(session.id, key, payload);
    },
  };
}

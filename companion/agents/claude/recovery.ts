import { isDeepStrictEqual } from "node:util";
import type { Commands, Hold } from "../commands";
import type { AgentEvent, Track } from "../events";
import { opened } from "../kit/claims";
import { parsePayload } from "../kit/fields";
import type { Conversation } from "./conversation";
import { FROM_SUBAGENT } from "./events";
import { payload as payloadSchema, type Payload, type Signal } from "./payload";
import { describeCall } from "./tools";
import { callsIn, subagentTranscripts } from "./transcript";

const SEVERAL = "Several dialogs were open when Beckon restarted, and it cannot tell which of them still are.";

/** Gives the requests of the state file their text and their hooks back. The pid file has closed those that it could. */
export function createRecovery(
  transcriptOf: (track: Track) => string | undefined,
  holdFor: (track: Track<Conversation>, key: string, payload: Payload) => Hold,
): Pick<Commands<Signal, Conversation>, "recover" | "renewHold"> {
  /** While a second dialog is open, neither the pid file nor the transcript shows that the first was answered. */
  const isInDoubt = (track: Track<Conversation>) =>
    track.follower.memory.hadSeveralDialogs ||
    subagentTranscripts(transcriptOf(track)).some((transcript) => callsIn(transcript).at(-1)?.isSettled === false);

  return {
    recover(track) {
      const { requests } = track.view();
      const own = transcriptOf(track);
      const ofSubagents = requests.some(({ outlivesTurn }) => outlivesTurn) ? subagentTranscripts(own) : [];
      const doubt = isInDoubt(track) ? SEVERAL : undefined;
      const events = [own, ...ofSubagents].flatMap((transcript) =>
        callsIn(transcript).flatMap((call): AgentEvent[] => {
          const { key } = requests.find((open) => open.key === call.tool_use_id) ?? {};
          if (!key) return [];
          if (call.isSettled) return [{ type: "request-closed", key }];
          return [opened(key, describeCall(call), { cannotAnswer: transcript === own ? doubt : FROM_SUBAGENT })];
        }),
      );
      track.report(events, "transcript");
    },

    renewHold(track, { key }, memo) {
      // A hook outlives a Yes in the terminal, so its return proves nothing by itself.
      if (track.view().status?.state !== "waiting") return undefined;
      const payload = parsePayload(payloadSchema, memo);
      const alike = callsIn(transcriptOf(track)).findLast(({ tool_input }) =>
        isDeepStrictEqual(tool_input, payload.tool_input),
      );
      const cannotAnswer = isInDoubt(track) ? SEVERAL : undefined;
      const event: AgentEvent = alike?.isSettled
        ? { type: "request-closed", key }
        : opened(key, describeCall(payload), { cannotAnswer });
      track.report([event], "held hook");
      return cannotAnswer ? undefined : holdFor(track, key, payload);
    },
  };
}

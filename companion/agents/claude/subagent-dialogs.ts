// The companion's side of inside/subagent-answers.ts.
import { isDeepStrictEqual } from "node:util";
import { arranged } from "../../sessions/request-text";
import { becomesTrue } from "../../system/wait";
import type { Hold } from "../commands";
import type { AgentEvent, Track, View } from "../events";
import { closed } from "../kit/claims";
import { terminalWasFirst } from "../refusals";
import { DENIED } from "./answers";
import type { EventContext, Memory } from "./memory";
import type { Payload } from "./payload";
import { describeCall } from "./tools";

/** An allowed call passes the user's hooks again before it runs. */
const CONFIRM_MS = 5000;

/** Beckon's answer was "taken". Otherwise the call was "approved" in the terminal, or "answered" there in another way. */
export type DialogEnd = "taken" | "approved" | "answered";

export type SubagentAnswer = { decision: "allow" } | { decision: "deny"; message: string };

const raisedBy =
  ({ tool_use_id: id }: Payload, { calls }: Memory) =>
  ({ key }: View["requests"][number]) =>
    calls.idOf(key) === id;

export function hearDialogEnd(payload: Payload, { memory, view }: EventContext): AgentEvent[] {
  memory.dialogEnds.set(payload.tool_use_id, payload.reason);
  return closed(view, raisedBy(payload, memory));
}

/** Undefined until the call's request has come, and unless that shows just what the mod would allow. */
export function holdDialog(
  { view, follower: { memory } }: Track<{ memory: Memory }>,
  payload: Payload,
): Hold | undefined {
  const { requests, facts } = view();
  const request = requests.find(raisedBy(payload, memory));
  if (!request) return undefined;
  const asked = arranged({ ...request, ...describeCall(payload) }, facts.cwd);
  if (!isDeepStrictEqual(asked.parts, request.parts)) return undefined;
  const findEnd = () => memory.dialogEnds.get(payload.tool_use_id);
  return {
    key: request.key,
    offer: { decisions: ["allow", "deny"], takesMessage: true, modes: [], questions: [] },
    output: ({ decision, message }): SubagentAnswer =>
      decision === "allow" ? { decision } : { decision: "deny", message: message || DENIED },
    async confirm() {
      await becomesTrue(async () => !!findEnd(), CONFIRM_MS, 20);
      const end = findEnd();
      if (end === "approved" || end === "answered") throw terminalWasFirst(end);
      return end === "taken";
    },
  };
}

import type { Answer } from "../../../shared/methods";
import type { Clock } from "../../system/clock";
import { becomesTrue } from "../../system/wait";
import type { Hold } from "../commands";
import type { View } from "../events";
import { denialNotTaken, terminalWasFirst } from "../refusals";
import { decidedByHook, callsIn } from "./transcript";

/** Claude Code records a refusal, a hook's or the terminal's, within 0.2 s. It records an approval only as the tool ends. */
const REFUSAL_MS = 400;
/** A denial gets longer, for a busy machine, before it counts as not taken. */
const DENIAL_MS = 3000;

interface Asked {
  view(): View;
  /** The id of the tool call, which may become known only after its request. */
  call(): string;
  transcript(): string | undefined;
}

/** A held hook is not told of a Yes in the terminal, so only the transcript shows whose answer Claude Code took. */
export const confirmation =
  ({ view, call, transcript }: Asked, clock: Clock): Hold["confirm"] =>
  async ({ decision }: Answer) => {
    const answeredAt = clock.now();
    const file = transcript();
    const find = () => callsIn(file).find(({ tool_use_id: id }) => id === call());
    const isDenial = decision === "deny";
    // With no record of the call there is nothing to wait for.
    if (!find()) return false;

    if (await becomesTrue(async () => !!find()?.isSettled, isDenial ? DENIAL_MS : REFUSAL_MS, 100)) {
      if (decidedByHook(file).includes(call())) return true;
      throw terminalWasFirst(find()?.hasFailed ? "answered" : "approved");
    }
    const { status } = view();
    if (status?.state === "running" && (isDenial || status.at < answeredAt)) throw terminalWasFirst("approved");
    if (isDenial) throw denialNotTaken();
    // A Yes in the terminal does what "allow" does, but saves no rule.
    return decision !== "always" || status?.state === "running";
  };

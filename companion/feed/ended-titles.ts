import { AGENTS } from "../agents/index";
import { toTitle } from "../agents/kit/claims";
import { sleepOn } from "../system/clock";
import type { Feed } from "./feed";

/** The state file holds no titles, so each ended session is named again after the first prompt in its transcript. */
export async function recoverEndedTitles({ ledger, clock, amendEnded }: Feed): Promise<void> {
  for (const { id, agent, transcript } of ledger.storedEnded(clock.now())) {
    // Hooks are heard between two files.
    await sleepOn(clock, 0);
    const { exchangeIn } = AGENTS.find(({ name }) => name === agent) ?? {};
    const title = toTitle(exchangeIn?.(transcript).firstPrompt);
    if (title) amendEnded(id, { title });
  }
}

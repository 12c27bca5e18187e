import { PROMPT_MS } from "../../shared/osascript";
import { scriptResultMessage, type ScriptMessage } from "../../shared/protocol";
import { excerpt } from "../../shared/text";
import type { Outcome } from "../system/run";
import type { RunScript } from "../terminals/automation";

/** Has one client run AppleScripts in the companion's place. */
export function createClientScripts(send: (message: ScriptMessage) => void) {
  const pending = new Map<number, (outcome: Outcome) => void>();
  let lastId = 0;

  const run: RunScript = async (script, args) => {
    const id = ++lastId;
    const silence = { ok: false, error: "osascript did not answer in time", timedOut: true } as const;
    const outcome = new Promise<Outcome>((resolve) => pending.set(id, resolve));
    const timer = setTimeout(() => pending.get(id)?.(silence), PROMPT_MS).unref();
    send({ type: "script", id, script, args });
    return outcome.finally(() => {
      clearTimeout(timer);
      pending.delete(id);
    });
  };

  return {
    run,
    /** Returns whether the message was the result of a script. */
    hear(message: unknown): boolean {
      const result = lastId ? scriptResultMessage.safeParse(message).data : undefined;
      if (!result) return false;
      const { id, stdout, error } = result;
      pending.get(id)?.(
        error === undefined ? { ok: true, stdout } : { ok: false, error: `osascript failed (${excerpt(error)})` },
      );
      return true;
    },
  };
}

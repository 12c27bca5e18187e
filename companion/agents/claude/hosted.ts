import type { Event, EventSignal } from "./payload";

type Kept = { signal: EventSignal; at: number };

/**
 * A session that a program hosts through the SDK is hidden until its pid file says that it waits on a person.
 * This keeps the hooks that will then tell what it was asked, and what it asks.
 */
export function trackHosted() {
  const kept = new Map<number, Map<Event, Kept>>();
  return {
    hear(pid: number, signal: EventSignal, at: number) {
      const { event } = signal;
      if (event === "UserPromptSubmit") kept.set(pid, new Map());
      const hooks = kept.get(pid);
      if (/^(UserPromptSubmit|PreToolUse|PermissionRequest|Elicitation)$/.test(event))
        hooks?.set(event, { signal, at });
      else if (/^(PostToolUse|ElicitationResult)/.test(event)) {
        hooks?.delete("PermissionRequest");
        hooks?.delete("Elicitation");
      } else if (/^(Stop|Interrupt)/.test(event)) kept.delete(pid);
    },

    /** Hands over a process's hooks, oldest first, and forgets them. */
    take(pid: number): Kept[] {
      const hooks = [...(kept.get(pid)?.values() ?? [])];
      kept.delete(pid);
      return hooks.sort((a, b) => a.at - b.at);
    },
  };
}

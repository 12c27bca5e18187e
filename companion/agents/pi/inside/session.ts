import { randomUUID } from "node:crypto";
import type { Link } from "../../kit/link";
import type { Report } from "../report";
import type { Context, Events, Message, Pi } from "./api";
import { createOrders } from "./orders";

const textOf = ({ content }: Message) =>
  typeof content === "string" ? content : content.flatMap(({ text }) => text ?? []).join("\n\n");

/** Reports each change of one conversation. Pi awaits every handler, so only the last waits for Beckon. */
export function followSession(pi: Pi, openLink: (greet: () => void) => Link): void {
  const state: Pick<Report, "turn" | "dialog" | "isCompacting"> = { isCompacting: false };
  const calls = new Map<string, Report["started"]>();
  const stopped = new AbortController();
  const orders = createOrders(pi, () => !!state.dialog);
  const link = openLink(() => report("opened", { started: latestCall(), ...words }));
  let context: Context | undefined;
  let words: Pick<Report, "prompt" | "reply"> = {};
  let nextPrompt: string | undefined;

  const latestCall = () => [...calls.values()].at(-1);
  const isInTurn = () => !!state.turn && !state.turn.end;
  const amendTurn = (change: Partial<Report["turn"]>) => Object.assign(state.turn ?? {}, change);
  const toPayload = (news?: Partial<Report>) => context && { ...describe(pi, context), ...state, ...news };

  function report(event: string, news?: Partial<Report>) {
    const payload = toPayload(news);
    if (payload) void link.send(event, payload);
  }

  function on<Name extends string>(name: Name, hear: (event: Events[Name], context: Context) => unknown) {
    pi.on(name, async (event, given) => {
      try {
        if (stopped.signal.aborted) return;
        context = given;
        await hear(event, given);
      } catch {
        // Pi would show a fault of Beckon's as its own.
      }
    });
  }

  on("session_start", (_, given) => {
    report("opened");
    if (given.mode === "tui") link.connect(orders.ordersFor(given), stopped.signal);
  });
  on("session_info_changed", () => report("described"));
  on("model_select", () => report("described"));
  on("session_shutdown", async ({ reason }) => {
    const payload = toPayload();
    // A context throws once its conversation has gone. After /new, the next one takes over the row.
    context = undefined;
    stopped.abort();
    if (payload && reason === "quit") await link.send("quit", payload, { skipsQueue: true });
  });

  on("before_agent_start", ({ prompt }) => (nextPrompt = prompt));
  on("agent_start", () => {
    // Each retry has a start of its own.
    if (isInTurn()) return;
    state.turn = { id: randomUUID() };
    words = { prompt: nextPrompt };
    nextPrompt = undefined;
    report("prompted", words);
  });
  on("message_update", () => {
    if (!state.turn?.error) return;
    amendTurn({ error: undefined });
    report("recovered");
  });
  on("message_end", ({ message }) => {
    if (message.role === "user") hearPrompt(textOf(message));
    if (message.role !== "assistant") return;
    const error = message.stopReason === "error" ? message.errorMessage || "API error" : undefined;
    words.reply = textOf(message) || undefined;
    amendTurn({ error });
    if (error) report("failed");
  });
  on("agent_settled", ({ aborted }, given) => {
    const outcome = state.turn?.error ? "failed" : "finished";
    amendTurn(aborted ? { end: "interrupted", error: undefined } : { end: outcome });
    if (state.dialog) state.dialog.isWait = false;
    calls.clear();
    orders.hearEnd(aborted || given.hasPendingMessages());
    report("settled", { reply: words.reply });
  });

  /** A prompt that is typed or steered into a turn is part of that turn. */
  function hearPrompt(prompt: string) {
    orders.hearPrompt(prompt);
    if (prompt === words.prompt) return;
    words = { prompt };
    report("prompted", words);
  }

  on("tool_execution_start", ({ toolCallId: call, toolName: name, args: input }) => {
    calls.set(call, { call, name, input });
    report("tool-started", { started: latestCall() });
  });
  on("tool_execution_end", ({ toolCallId: call, isError }) => {
    calls.delete(call);
    report("tool-ended", { ended: { call, ok: !isError } });
  });
  on("ui_prompt_start", ({ title }) => {
    state.dialog = { id: randomUUID(), title, isWait: isInTurn() || state.isCompacting };
    report("dialog-opened", { started: latestCall() });
  });
  on("ui_prompt_end", () => {
    state.dialog = undefined;
    report("dialog-closed");
  });

  for (const name of ["session_before_compact", "session_compact", "session_compact_failed"])
    on(name, () => {
      state.isCompacting = name === "session_before_compact";
      // A context that has overflowed looks like a failed request at first.
      if (state.isCompacting && isInTurn()) amendTurn({ error: undefined });
      report("compaction");
    });
}

function describe(pi: Pi, context: Context) {
  const { sessionManager, mode, cwd, model } = context;
  const messages = sessionManager.getEntries().flatMap(({ message }) => message ?? []);
  const costUsd = messages.reduce((sum, { usage }) => sum + (usage?.cost?.total ?? 0), 0);
  return {
    conversation: sessionManager.getSessionId(),
    serial: performance.timeOrigin + performance.now(),
    isInTerminal: mode === "tui",
    isEmpty: !messages.some(({ role }) => role === "user"),
    cwd,
    transcript: sessionManager.getSessionFile(),
    title: pi.getSessionName(),
    notes: { model: model?.id, contextPercent: context.getContextUsage()?.percent ?? 0, costUsd: costUsd || undefined },
  };
}

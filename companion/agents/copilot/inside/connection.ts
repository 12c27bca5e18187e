// What both extensions do: tell Beckon of the requests that are open, and pass on its answers.
import type { Session, SessionEvent } from "@github/copilot-sdk/extension";
import { post } from "../../kit/socket";
import { Refused, takeOrders } from "../../kit/take-orders";
import type { SentOrder } from "../../runtime/orders";
import type { Report, Wait } from "../reports";

const REPORT_MS = 5000;
/** A larger request is left to the terminal, so that a report is never refused for its size. */
const MAX_REQUEST_LENGTH = 500_000;

interface Extension {
  name: Report["extension"];
  /** The requests that it hears, each with the call that answers it, if there is one. */
  waits: { [Type in Wait["type"]]?: ((requestId: string, answer: unknown) => Promise<{ success: boolean }>) | null };
  carryOut?(order: SentOrder, waits: Wait[]): Promise<unknown>;
}

/** Returns the function that tells Beckon of a new todo list. */
export function connect(session: Session, extension: Extension) {
  /** By request id. */
  const waits = new Map<string, Wait>();
  const listener = `copilot/${process.pid}/${session.sessionId}`;
  let todos: unknown;
  let planCall: string | undefined;
  let serial = 0;

  /** Each report has all the open requests, so one that is lost is made up for by the next. */
  async function report() {
    serial += 1;
    const body: Report = {
      extension: extension.name,
      listener,
      serial,
      sessionId: session.sessionId,
      pid: process.ppid,
      waits: [...waits.values()],
      todos,
    };
    // A todo list is told once, since Beckon clears one that is done when the next task starts.
    todos = undefined;
    await post("hook/copilot/extension", body, AbortSignal.timeout(REPORT_MS)).catch(() => {});
  }

  function open(type: Wait["type"], requestId: string, { agentId: owner, data }: SessionEvent) {
    if (data.resolvedByHook || JSON.stringify(data).length > MAX_REQUEST_LENGTH) return;
    const isFromServer = !!data.elicitationSource;
    // The session's log knows a question or a plan by its tool call.
    const call = type === "exit_plan_mode" ? planCall : data.toolCallId;
    const key = isFromServer ? requestId : (call ?? requestId);
    waits.set(requestId, { type, requestId, key, owner, isFromServer, data });
    void report();
  }

  function close(fits: (wait: Wait) => boolean) {
    const closed = [...waits.values()].filter(fits);
    for (const { requestId } of closed) waits.delete(requestId);
    if (closed.length) void report();
  }

  /** Resolves with whether this answer was the first. */
  async function answer(requestId: string, given: unknown): Promise<boolean> {
    const wait = waits.get(requestId);
    const result = wait && (await extension.waits[wait.type]?.(requestId, given));
    // Beckon must hear that the request has closed before it hears the outcome, or it would open it again.
    waits.delete(requestId);
    await report();
    return !!result?.success;
  }

  const isHeard = (type = ""): type is Wait["type"] => Object.hasOwn(extension.waits, type);

  session.on((event) => {
    const { requestId, toolCallId, toolName } = event.data;
    const [subject, phase] = event.type.split(".");
    if (toolName === "exit_plan_mode") planCall = toolCallId;
    if (requestId && isHeard(subject) && phase === "requested") open(subject, requestId, event);
    if (requestId && phase === "completed") close((wait) => wait.requestId === requestId);
    if (event.type === "tool.execution_complete") close(({ key }) => key === toolCallId);
    if (event.type === "abort") close(({ owner, isFromServer }) => owner === event.agentId && !isFromServer);
  });

  void takeOrders({
    // A companion that stops ends the open request, so each new one is told here.
    listener: () => report().then(() => listener),
    async carryOut(order) {
      if (order.do === "answer") return answer(order.request, order.answer);
      if (!extension.carryOut) throw new Refused("failed");
      return extension.carryOut(order, [...waits.values()]);
    },
    post,
    after: (ms, run) => setTimeout(run, ms).unref(),
  });

  return function tellTodos(list: unknown) {
    todos = list;
    return report();
  };
}

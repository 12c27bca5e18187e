// The extension for all that needs no grant: prompts, interrupts, todos, and each request but a permission.
import { joinSession } from "@github/copilot-sdk/extension";
import { untilTaken } from "../../kit/steering";
import { checkInTime, Refused } from "../../kit/take-orders";
import type { SentOrder } from "../../runtime/orders";
import type { Wait } from "../reports";
import { connect } from "./connection";

const session = await joinSession();
const { metadata, plan, queue, ui } = session.rpc;

/** The ids of the prompts that the model has been given. */
const taken = new Set<string | undefined>();
let isIdle = false;

const tellTodos = connect(session, {
  name: "replies",
  waits: {
    elicitation: (requestId, result) => ui.handlePendingElicitation({ requestId, result }),
    exit_plan_mode: (requestId, response) => ui.handlePendingExitPlanMode({ requestId, response }),
    auto_mode_switch: null,
    session_limits_exhausted: null,
  },
  async carryOut(order, waits) {
    if (order.do === "interrupt") return interrupt(waits);
    if (waits.length) throw new Refused("busy");
    if (order.do === "reply") return reply(order);
    if (order.do === "steer") return steer(order.text);
    throw new Refused("failed");
  },
});

session.on(({ type, agentId, data }) => {
  if (agentId) return;
  if (type === "user.message") taken.add(data.messageId);
  if (type === "user.message" || type === "session.idle") isIdle = type === "session.idle";
  if (type === "session.todos_changed") readTodos().catch(() => {});
});

async function readTodos() {
  const { rows } = await plan.readSqlTodos();
  await tellTodos(
    rows.map(({ title, status }) => ({ content: title, status: status === "done" ? "completed" : status })),
  );
}

/** An abort alone would leave an MCP server's form on the screen. */
async function interrupt(waits: Wait[]) {
  await session.abort();
  for (const { type, requestId } of waits) {
    if (type === "elicitation") await ui.handlePendingElicitation({ requestId, result: { action: "cancel" } });
  }
}

async function reply(order: SentOrder & { text: string }) {
  const { processing } = await metadata.isProcessing();
  if (processing) throw new Refused("busy");
  checkInTime(order);
  await session.send({ prompt: order.text });
}

async function steer(prompt: string) {
  const messageId = await session.send({ prompt, mode: "immediate" });
  await untilTaken({
    isTaken: () => taken.has(messageId),
    isBusy: () => !isIdle,
    takeBack: () => queue.withdrawMessage({ messageId, expectedPrompt: prompt }),
  });
}

import { createOrders } from "../../../companion/agents/runtime/orders";

const NEVER = new Promise(() => {});

/** A listener that carries out each order, and asks for the next a moment later. Time stands still for it. */
function withListener(outcomeOf) {
  const orders = createOrders({ now: () => 0, after: () => () => {} });
  async function listen() {
    const order = JSON.parse(await orders.listen("agent", NEVER));
    setTimeout(listen, 20);
    orders.hearOutcome({ id: order.id, ...outcomeOf(order) });
  }
  void listen();
  return (conversation) => orders.send("agent", { do: "read", conversation });
}

test("orders that are sent at once each get their own result", async () => {
  const send = withListener(({ conversation }) => ({ result: conversation }));
  expect(await Promise.all(["a", "b", "c"].map(send))).toEqual(["a", "b", "c"]);
});

test.each([
  ["moved-on", "Its terminal has moved on to another conversation."],
  ["TypeError: undefined is not an object", "The agent could not do that."],
])("the refusal %j reaches the user in Beckon's words", async (refusal, message) => {
  await expect(withListener(() => ({ refusal }))("a")).rejects.toMatchObject({ code: "refused", message });
});

import { qwen } from "../../../../companion/agents/qwen";
import { FIRST, openDesk } from "../../../support/desk";
import { actor } from "./actor";

test("a turn is finished once its stop hooks have gone, however late Qwen Code says that it is idle", async () => {
  const stop = (own) => own.hook("Stop", { session_id: FIRST, last_assistant_message: "Done." });
  const { launch, rows, alerts } = await openDesk(qwen, { ...actor, stop });
  const terminal = await launch(FIRST);
  await terminal.does("prompt", "stop");
  expect(rows()).toMatchObject([{ reason: "finished", reply: "Done." }]);
  await terminal.does("escape");
  expect([rows()[0].reason, alerts()]).toEqual(["finished", ["finished"]]);
});

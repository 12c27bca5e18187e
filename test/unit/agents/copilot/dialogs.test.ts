import { trackDialogs } from "../../../../companion/agents/copilot/dialogs";
import { readWait } from "../../../../companion/agents/copilot/waits";

const wait = (type, data) => ({ type, requestId: "request", key: "call", isFromServer: false, data });
const PLAN = wait("exit_plan_mode", { summary: "Paint it", planContent: "All in red", actions: ["interactive"] });
const reporting = (...waits) => [{ extension: "replies", listener: "copilot/1/a", waits }];
const logged = (at) => [{ key: "call", at, outlivesTurn: false, dialog: { kind: "plan", summary: "", parts: [] } }];

describe("a request that both the log and an extension have", () => {
  function opened() {
    const dialogs = trackDialogs();
    dialogs.hear(reporting(PLAN), 1000);
    return dialogs;
  }

  test("is one request", () => {
    expect(opened().merge(logged(1000))).toMatchObject([{ key: "call", dialog: { summary: "Paint it" } }]);
  });

  test("is over once the extension says so, though a later call may have the same id", () => {
    const dialogs = opened();
    dialogs.hear(reporting(), 2000);
    expect(dialogs.merge(logged(1000))).toEqual([]);
    expect(dialogs.merge(logged(3000))).toHaveLength(1);
  });

  test("stays open when the extension goes, but loses its offer", () => {
    const dialogs = opened();
    dialogs.hear([], 2000);
    expect(dialogs.merge(logged(1000))).toHaveLength(1);
    const view = { requests: [{ key: "call", offer: readWait(PLAN).offer }] };
    expect(dialogs.offers(view, [])).toEqual([{ type: "noted", notes: { answers: { key: "call" } } }]);
  });
});

test("a plan is shown whole before it is allowed", () => {
  expect(readWait(PLAN).parts).toMatchObject([{ text: "All in red" }]);
});

test.each([
  wait("permission", { promptRequest: { kind: "extension-permission-access" } }),
  wait("auto_mode_switch", {}),
  wait("session_limits_exhausted", {}),
])("%j is left to the terminal", (asked) => {
  expect(readWait(asked).offer).toBeUndefined();
});

test("a form with a link shows the link, and can only be declined", () => {
  const form = { elicitationSource: "desk", message: "Sign in", url: "https://example.com/login" };
  expect(readWait(wait("elicitation", form))).toMatchObject({
    dialog: { parts: [{ text: "Sign in\nhttps://example.com/login" }] },
    offer: { decisions: ["deny"], questions: [] },
  });
});

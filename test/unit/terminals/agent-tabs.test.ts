import { revealTab } from "../../../companion/terminals/jump";

const REACHED = { reached: "pane", confirmed: true, reason: "tmux pane work:0.0" };

test("a jump is not confirmed if the agent does not select the session's tab", async () => {
  const reveal = () => Promise.reject(new Error("It is not responding."));
  expect(await revealTab({ isInHiddenTab: true, reveal }, REACHED)).toMatchObject({
    reached: "pane",
    confirmed: false,
    reason: "tmux pane work:0.0; the agent is showing another of its tabs",
  });
});

test("no tab is changed in a terminal that the jump did not reach", async () => {
  const [reveal, failed] = [jest.fn(), { reached: "none", confirmed: false, reason: "its tmux pane is gone" }];
  expect(await revealTab({ isInHiddenTab: true, reveal }, failed)).toEqual(failed);
  expect(reveal).not.toHaveBeenCalled();
});

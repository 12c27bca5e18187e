import { createMenuBar } from "../../../companion/alerts/menu-bar";

const LINK = "raycast://extensions/beckon/beckon/agent-status?launchType=background";

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

function menuBar({ enabled = true, raycastRuns = true, registered = true } = {}) {
  let rows = [];
  const open = jest.fn(async () => raycastRuns);
  const services = { config: () => ({ "menuBar.wake": enabled }), signal: new AbortController().signal };
  const bar = createMenuBar({ list: { rows: () => rows, ended: () => [] }, open }, services);
  if (registered) bar.fetched(LINK, true);
  async function show(states, thenMs = 10_000) {
    rows = states.map((state) => ({ state }));
    bar.reconsider();
    await jest.advanceTimersByTimeAsync(thenMs);
  }
  const waits = (count, thenMs = 10_000) => show(Array(count).fill("waiting"), thenMs);
  return { bar, open, show, waits };
}

test("it is woken once for a burst, and not for a change that it does not show", async () => {
  const { open, show, waits } = menuBar();
  await show(["running", "idle"]);
  expect(open).not.toHaveBeenCalled();
  await waits(1, 50);
  await waits(2);
  expect(open.mock.calls).toEqual([[LINK]]);
});

test.each([{ enabled: false }, { registered: false }])("it is not woken with %j", async (options) => {
  const { open, waits } = menuBar(options);
  await waits(1);
  expect(open).not.toHaveBeenCalled();
});

test("waking goes on for as long as a fetch follows", async () => {
  const { bar, open, waits } = menuBar();
  for (let count = 1; count <= 6; count++) {
    await waits(count, 1000);
    bar.fetched(LINK, false);
  }
  expect(open).toHaveBeenCalledTimes(6);
});

test("after three wakes with no fetch it gives up, until the user opens the menu", async () => {
  const { bar, open, waits } = menuBar();
  for (let count = 1; count <= 6; count++) {
    await waits(count);
    bar.fetched(LINK, false);
  }
  expect(open).toHaveBeenCalledTimes(3);
  expect(bar.status().gaveUp).toBe(true);
  bar.fetched(LINK, true);
  await waits(7);
  await waits(8);
  expect(open).toHaveBeenCalledTimes(4);
});

test("time in which Raycast is not running does not count against it", async () => {
  const { bar, waits } = menuBar({ raycastRuns: false });
  for (let count = 1; count <= 6; count++) await waits(count);
  expect(bar.status().gaveUp).toBe(false);
});

/**
 * `target` is what a figure should be at most. `spread` is by how much it can differ between runs of the same code, in
 * its own unit: the benchmark fails on a figure that exceeds its record by more than that.
 */
export const FIGURES = {
  claudeTurn: { target: 0.4, spread: 0.4 },
  /** For an agent that has an in-process, asynchronous or logged route to its tool calls. */
  turnWithRoute: { target: 0.5, spread: 0.4 },
  turnByHooks: { target: 1.2, spread: 0.4 },
  dialog: { target: 30, spread: 25 },
  list: { target: 2, spread: 0.4 },
  menu: { target: 2, spread: 0.3 },
  idleCpu: { target: 0.1, spread: 0.1 },
  idleMemory: { target: 1.25, spread: 0.1 },
  hook: { target: 1.3, spread: 0.15 },
  next: { target: 1.2, spread: 1.5 },
  editorJump: { target: 1.5, spread: 0.3 },
  idleEditor: { target: 0, spread: 0 },
  scale: { target: 1.3, spread: 0.3 },
  change: { target: 3, spread: 2 },
  stallOf100: { target: 60, spread: 30 },
  stallOf1000: { target: 150, spread: 70 },
  burst: { target: 1.5, spread: 1 },
  heap: { target: 1.05, spread: 0.04 },
  diff: { target: 2, spread: 0.4 },
  diffStall: { target: 250, spread: 60 },
  runningCpu: { target: 0.5, spread: 0.2 },
  programs: { target: 10, spread: 3 },
};

/** The most that each figure may be: what Beckon measures, with room for the spread between runs. */
export const TARGETS = {
  hookRatio: 1.5,
  turnRatio: 0.25,
  nextRatio: 9,
  latencyAddedMs: 9,
  scaleRatio: 1.3,
  changeRatio: 6.5,
  stallOf100Ms: 60,
  stallOf1000Ms: 150,
  burstRatio: 2.5,
  heapRatio: 1.05,
  idleMemoryRatio: 1.55,
  idleCpuPercent: 0.25,
  unseenMemoryRatio: 1.65,
  unseenCpuPercent: 0.5,
  runningCpuPercent: 0.5,
  programsPerMinute: 10,
};

import { excerpt, timeOfDay } from "../../../shared/text";
import type { ScheduledWork } from "../../sessions/evidence";
import type { Payload } from "./payload";

const DESCRIPTION_LENGTH = 60;

/** The background tasks of one type that a `Stop` lists as running. */
export const running = ({ background_tasks: tasks = [] }: Payload, type: string) =>
  tasks.filter((task) => task.type === type && (task.status ?? "running") === "running");

/** What a `Stop` says will start another turn: a monitor, a loop or a scheduled wake-up. */
export function scheduledWorkOf(payload: Payload): ScheduledWork | undefined {
  const { session_crons: schedules = [] } = payload;
  const times = schedules.flatMap(({ next_fire_at: at }) => at ?? []);
  const dueAt = times.length ? Math.min(...times) : undefined;
  const awaited = running(payload, "monitor").map(({ description }) =>
    description ? `its monitor “${excerpt(description, DESCRIPTION_LENGTH)}”` : "its monitor",
  );
  if (schedules.length) awaited.push(dueAt ? `a scheduled run at ${timeOfDay(dueAt)}` : "a scheduled run");
  return awaited.length ? { note: `waiting for ${awaited.join(" and ")}`, dueAt } : undefined;
}

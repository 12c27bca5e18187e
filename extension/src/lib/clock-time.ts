/** Such as "14:05", or with the date on another day. Unlike a duration, it stays the same while a menu is open. */
export function clockTime(at: number): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  const date = isToday ? undefined : ({ month: "short", day: "numeric" } as const);
  return new Date(at).toLocaleString(undefined, { ...date, hour: "numeric", minute: "2-digit" });
}

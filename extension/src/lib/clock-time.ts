const TIME = { hour: "numeric", minute: "2-digit" } as const;
const DAY = { month: "short", day: "numeric" } as const;

const isToday = (at: number) => new Date(at).toDateString() === new Date().toDateString();
const format = (at: number, options: Intl.DateTimeFormatOptions) => new Date(at).toLocaleString(undefined, options);

/** Such as "14:05", or with the date on another day. Unlike a duration, it stays the same while a menu is open. */
export const clockTime = (at: number): string => format(at, isToday(at) ? TIME : { ...DAY, ...TIME });

/** Such as "at 14:05", or "on Jan 1 at 14:05". */
export const atClockTime = (at: number): string =>
  `${isToday(at) ? "" : `on ${format(at, DAY)} `}at ${format(at, TIME)}`;

/** Making a format takes far longer than using one, and the menu has a time for every session. */
function lazyFormat(options: Intl.DateTimeFormatOptions): (at: number) => string {
  let format: Intl.DateTimeFormat | undefined;
  return (at) => (format ??= new Intl.DateTimeFormat(undefined, options)).format(at);
}

const TIME = { hour: "numeric", minute: "2-digit" } as const;
const DAY = { month: "short", day: "numeric" } as const;
const time = lazyFormat(TIME);
const day = lazyFormat(DAY);
const dayAndTime = lazyFormat({ ...DAY, ...TIME });

const isToday = (at: number) => new Date(at).toDateString() === new Date().toDateString();

/** Such as "14:05", or with the date on another day. Unlike a duration, it stays the same while a menu is open. */
export const clockTime = (at: number): string => (isToday(at) ? time(at) : dayAndTime(at));

/** Such as "at 14:05", or "on Jan 1 at 14:05". */
export const atClockTime = (at: number): string => `${isToday(at) ? "" : `on ${day(at)} `}at ${time(at)}`;

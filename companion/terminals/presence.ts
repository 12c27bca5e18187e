import { statSync } from "node:fs";
import { outputOf, run } from "../system/run";
import { displayOf } from "./drivers/x11";
import type { Place } from "./place";

const LOCKERS = /^(i3lock|swaylock|slock|xsecurelock|xlock|xtrlock|gtklock|waylock|physlock)$/;

/** Whether the screen is unlocked, and has had input within `awayMs`. False when unsure. */
export async function isPresent(place: Place, awayMs: number): Promise<boolean> {
  const { locked, idleMs } = await (process.platform === "darwin" ? onMac() : onLinux(place));
  return !locked && idleMs < awayMs;
}

async function onMac() {
  const [root, input] = await Promise.all([
    run("ioreg", ["-n", "Root", "-d", "1"]),
    outputOf("ioreg", ["-r", "-c", "IOHIDSystem", "-d", "1"]),
  ]);
  const nanoseconds = /"HIDIdleTime" = (\d+)/.exec(input)?.[1];
  return {
    locked: !root.ok || /"(IOConsoleLocked|CGSSessionScreenIsLocked)" ?= ?Yes/.test(root.stdout),
    idleMs: Number(nanoseconds ?? Infinity) / 1e6,
  };
}

async function onLinux({ tty, table, ...place }: Place) {
  const env = (await place.env()) ?? {};
  // Under Wayland the X server sees only the input of its own windows.
  const isX11 = env.DISPLAY && !env.SWAYSOCK && !env.WAYLAND_DISPLAY;
  const [session, lockers, idle] = await Promise.all([
    outputOf("loginctl", ["show-session", "auto", "--property=LockedHint"]),
    table.find(LOCKERS),
    isX11 ? run("xprintidle", [], { env: displayOf(env) }) : undefined,
  ]);
  // A tty's access time is that of the last key typed in it.
  const typedAt = tty ? (statSync(tty, { throwIfNoEntry: false })?.atimeMs ?? 0) : 0;
  return {
    locked: session.includes("=yes") || lockers?.length !== 0,
    idleMs: idle?.ok ? parseInt(idle.stdout) : Date.now() - typedAt,
  };
}

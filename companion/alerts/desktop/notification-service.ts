// The desktop's notification service on Linux, spoken to over D-Bus, so that no text is a program's argument.
import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Message } from "@jellybrick/dbus-next";
import * as z from "zod";
import { codeOf } from "../../../shared/errors";
import { asset } from "../../system/release";
import type { Handle } from "./channel";

const NOTIFICATIONS = "org.freedesktop.Notifications";
const BUS = "org.freedesktop.DBus";
/** The bus may have to start the service first. */
const REPLY_MS = 10_000;

export interface Notification {
  summary: string;
  body: string;
  /** Each button's label, by its name. The one named "default" is a click on the banner itself. */
  actions?: Record<string, string>;
  sound?: string;
  staysUp?: boolean;
}

interface Listener {
  onAction(name: string): void;
  onClosed(): void;
}

type Receipt = NonNullable<Handle["notification"]>;

/** The library takes 4 MB, which a Mac, or a machine that shows no banner, need not pay. */
const loadLibrary = () => import("@jellybrick/dbus-next");

/** Who hears of each banner that is up. A service tells only the connection that showed it. */
const listeners = new Map<string, Listener>();
/** A service that has restarted has a new `owner`, and gives the old numbers to other banners. */
const keyOf = (owner: string | null | undefined, id: number) => `${owner} ${id}`;
const keyFor = ({ service, id }: Receipt) => keyOf(service.split(" ")[1], id);
let connection: Promise<Connection> | undefined;
let users = 0;

type Connection = Awaited<ReturnType<typeof connect>>;

async function connect() {
  const { Message, sessionBus } = await loadLibrary();
  const bus = sessionBus().on("message", hearSignal);
  const lost = new Promise<never>((_, reject) => {
    const onLoss = (cause?: unknown) => reject(unreachable(cause));
    (bus as EventEmitter).on("error", onLoss);
    // The library passes on no clean end, as when the bus restarts.
    z.object({ _connection: z.instanceof(EventEmitter) })
      .parse(bus)
      ._connection.on("end", onLoss);
  });
  let isHungUp = false;
  // Its banners have gone with the bus. The next job connects anew.
  lost.catch(() => {
    if (isHungUp) return;
    listeners.clear();
    connection = undefined;
  });

  function hangUp() {
    isHungUp = true;
    bus.disconnect();
  }

  async function call<T>(
    destination: string,
    member: string,
    result: z.ZodType<T>,
    signature = "",
    ...body: unknown[]
  ) {
    const path = `/${destination.replaceAll(".", "/")}`;
    const reply = bus
      .call(new Message({ destination, path, interface: destination, member, signature, body }))
      .catch(refused);
    const silence = sleep(REPLY_MS, undefined, { ref: false }).then(() => {
      throw new Error("the notification service did not answer in time");
    });
    return result.parse((await Promise.race([reply, lost, silence]))?.body[0]);
  }

  await call(BUS, "AddMatch", z.unknown(), "s", `type=signal,sender=${NOTIFICATIONS},interface=${NOTIFICATIONS}`);
  return { call, hangUp };
}

function unreachable(cause: unknown): Error {
  const isBeyondNode =
    process.env.DBUS_SESSION_BUS_ADDRESS?.startsWith("unix:abstract=") && parseInt(process.versions.node) < 22;
  const why = isBeyondNode ? "its abstract address needs Node.js 22" : (codeOf(cause) ?? "there is none");
  return new Error(`the session bus cannot be reached (${String(why)})`);
}

/** The service's own words may quote the banner, so only the error's name is kept. */
function refused(error: unknown): never {
  const { type = "an error" } = z.object({ type: z.string().optional() }).catch({}).parse(error);
  throw new Error(
    type === `${BUS}.Error.ServiceUnknown`
      ? "no notification service is running"
      : `the notification service answered with ${type}`,
  );
}

function hearSignal({ interface: source, member, sender, body: [id, action] }: Message) {
  if (source !== NOTIFICATIONS || typeof id !== "number") return;
  const key = keyOf(sender, id);
  if (member === "ActionInvoked" && listeners.has(key)) {
    listeners.get(key)?.onAction(String(action));
    // Some services, such as dunst, leave a banner up after a click.
    withBus((bus) => close(bus, id)).catch(() => {});
  }
  if (member !== "NotificationClosed") return;
  listeners.get(key)?.onClosed();
  listeners.delete(key);
  hangUpIfIdle();
}

/** An open connection would keep a command such as `beckon stop` from exiting. */
function hangUpIfIdle() {
  if (users || listeners.size) return;
  connection?.then(({ hangUp }) => hangUp()).catch(() => {});
  connection = undefined;
}

async function withBus<T>(job: (connection: Connection) => Promise<T>): Promise<T> {
  users++;
  try {
    connection ??= connect();
    return await job(await connection);
  } finally {
    users--;
    hangUpIfIdle();
  }
}

/** Each run of a service numbers its banners from 1, so a saved number may be that of another program's banner. */
async function nameOfService({ call }: Connection): Promise<string> {
  const owner = await call(BUS, "GetNameOwner", z.string(), "s", NOTIFICATIONS).catch(() => "");
  return `${await call(BUS, "GetId", z.string())} ${owner}`;
}

const capabilitiesOf = ({ call }: Connection) => call(NOTIFICATIONS, "GetCapabilities", z.array(z.string()));

const close = ({ call }: Connection, id: number) => call(NOTIFICATIONS, "CloseNotification", z.unknown(), "u", id);

const escapeMarkup = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Throws, with the cause, unless a service answers. */
export const checkNotificationService = (): Promise<unknown> => withBus(capabilitiesOf);

export const showNotification = (
  notification: Notification,
  replaced?: Receipt,
  listener?: Listener,
): Promise<Receipt> =>
  withBus(async (bus) => {
    const { summary, body, actions = {}, sound, staysUp } = notification;
    const { Variant } = await loadLibrary();
    const text = (await capabilitiesOf(bus)).includes("body-markup") ? escapeMarkup(body) : body;
    const service = await nameOfService(bus);
    const id = await bus.call(
      NOTIFICATIONS,
      "Notify",
      z.number(),
      "susssasa{sv}i",
      "Beckon",
      replaced?.service === service ? replaced.id : 0,
      asset("icons/icon.png"),
      summary.toWellFormed(),
      text.toWellFormed(),
      Object.entries(actions).flat(),
      sound ? { "sound-name": new Variant("s", sound) } : { "suppress-sound": new Variant("b", true) },
      staysUp ? 0 : -1,
    );
    if (listener) listeners.set(keyFor({ id, service }), listener);
    return { id, service };
  });

export const closeNotification = ({ id, service }: Receipt): Promise<void> =>
  withBus(async (bus) => {
    listeners.delete(keyFor({ id, service }));
    if (service !== (await nameOfService(bus))) return;
    // A service may refuse to close a banner that has just gone.
    await close(bus, id).catch(() => {});
  });

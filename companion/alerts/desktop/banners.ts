import pLimit, { type LimitFunction } from "p-limit";
import { BeckonError, messageOf, toProblem } from "../../../shared/errors";
import type { Result } from "../../../shared/methods";
import { shellCommand } from "../../../shared/text";
import type { Services } from "../../config/services";
import type { StoredState } from "../../config/state-file";
import type { Banner, Channel, Handle } from "./channel";
import { linux } from "./linux";
import { macos } from "./macos";
import type { AlertKind } from "../policy";
import { showWhole } from "../whole-request";

type Request = Result<"getRequest">;
/** `hasEnded`: the session has left the list, so a click resumes it. */
type Alert = Omit<Banner, "sound" | "onClick"> & { hasEnded?: boolean };

const channel: Channel = process.platform === "darwin" ? macos : linux;

/** What the banner of a burst goes by, in place of a session's id. */
export const BURST = "burst";

/** What is stored about the way in which an alert is shown. */
export interface Holder extends Handle {
  /** Set if the alert has no banner of its own. */
  shownIn?: "nothing yet" | "burst";
}

/** Withdraws the banners that a crashed companion left, when no other companion is going to start. */
export async function withdrawStored({ alerts = {}, burst }: Partial<StoredState> = {}): Promise<void> {
  const up = Object.entries(alerts).filter(([, { up, shownIn }]) => up && !shownIn);
  const holders: [string, Holder][] = burst ? [...up, [BURST, burst]] : up;
  await Promise.allSettled(holders.map(([id, holder]) => channel.withdraw(id, holder)));
}

/** Shows and withdraws banners, and reports a notifier that fails. `beckon` is the command that a click runs. */
export function createBanners({ config, problems, save }: Services, beckon: () => string[]) {
  const queues = new Map<string, LimitFunction>();
  let soundedAt = -Infinity;

  const failure = (cause: string) =>
    new BeckonError("notifier", `Notifications are failing: ${cause.replace(/\.?$/, ".")}`, channel.remedy);
  const complain = (cause: string) => problems.set("notifier", toProblem(failure(cause)));

  /** One step at a time for each session, so that a withdrawal cannot overtake its banner. */
  function enqueue(id: string, step: () => Promise<void>) {
    const inTurn = queues.get(id) ?? pLimit(1);
    queues.set(id, inTurn);
    void inTurn(async () => {
      await step().catch((error) => complain(messageOf(error)));
      if (!inTurn.pendingCount) queues.delete(id);
    });
  }

  /** A burst of alerts makes one sound. */
  function soundFor(kind: AlertKind): string | undefined {
    const { "alerts.sound": isOn, "alerts.burstSeconds": burst, [`sounds.${kind}` as const]: name } = config();
    if (!isOn || name === "none" || performance.now() - soundedAt < burst * 1000) return undefined;
    soundedAt = performance.now();
    return name === "default" ? channel.sounds[kind] : name;
  }

  function withButtons(request: Request): Pick<Banner, "body" | "buttons"> | undefined {
    const body = showWhole(request);
    const buttons = { request: request.id, onAnswer: shellCommand(...beckon(), "answer", "--from-banner") };
    const isOffered = ["allow", "deny"].every((decision) => request.offer?.decisions.includes(decision));
    return body && isOffered ? { body, buttons } : undefined;
  }

  async function show(banner: Banner, holder: Holder) {
    let worked = true;
    await channel.show(banner, holder, {
      changed({ process, notification }) {
        Object.assign(holder, { process, notification });
        save(banner.session === BURST ? undefined : [banner.session]);
      },
      failed(cause) {
        worked = false;
        complain(cause);
        void channel.fallBack?.(banner);
      },
    });
    if (worked) problems.set("notifier");
  }

  /** The banner gets buttons if `readRequest` gives a request that it can show whole. */
  function present(words: Alert, holder: Holder, readRequest: () => Promise<Request | undefined>, isSilent = false) {
    const jump =
      words.session === BURST ? ["next"] : [words.hasEnded ? "open" : "focus", "--from-banner", words.session];
    const onClick = shellCommand(...beckon(), ...jump);
    enqueue(words.session, async () => {
      const request = await readRequest();
      const sound = isSilent ? undefined : soundFor(words.kind);
      await show({ ...words, ...(request && withButtons(request)), onClick, sound }, holder);
    });
  }

  return {
    show: present,

    /** On Linux only the companion that showed a banner hears a click on it, so the next one shows it again in its place. */
    takeOver(words: Alert, holder: Holder, readRequest: () => Promise<Request | undefined>) {
      if (holder.notification) present(words, holder, readRequest, true);
    },

    withdraw(id: string, holder: Holder) {
      enqueue(id, async () => {
        // A banner that has just been clicked or dismissed is already gone; that is no failure.
        await channel.withdraw(id, holder).catch(() => {});
        holder.notification = undefined;
      });
    },

    settled: () => Promise.all([...queues.values()].map((inTurn) => inTurn(() => {}))),

    /** A one-off notification, such as the test alert. Only its body may hold the user's text. */
    async announce(title: string, body: string) {
      const notice = { title, body, sound: config()["alerts.sound"] ? channel.sounds.notice : undefined };
      const cause = await channel.announce(notice);
      if (!cause) return problems.set("notifier");
      complain(cause);
      void channel.fallBack?.(notice);
      throw failure(cause);
    },
  };
}

export type Banners = ReturnType<typeof createBanners>;

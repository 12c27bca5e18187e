import type { Remedy } from "../../../shared/errors";
import type { ProcessId } from "../../sessions/evidence";
import type { AlertKind } from "../policy";

export interface Words {
  /** These two may be a program's arguments, which other accounts can read. They hold none of the user's text. */
  title: string;
  subtitle?: string;
  /** Which session it is, where the title does not say enough. It goes above the body. */
  heading?: string;
  body: string;
}

/** A banner that cannot be clicked or withdrawn. */
export interface Notice extends Words {
  /** The system's name for the sound. */
  sound?: string;
}

export interface Banner extends Notice {
  session: string;
  kind: AlertKind;
  /** The shell command that a click runs. It holds no state, so it also works after a restart. */
  onClick: string;
  /** Adds Allow and Deny. A press runs the shell command `onAnswer`, followed by the request and the decision. */
  buttons?: { request: string; onAnswer: string };
}

/** What it takes to withdraw a banner. It is saved, for the next companion. */
export interface Handle {
  /** On macOS, the process that waits for a press on its buttons. */
  process?: ProcessId;
  /** On Linux, its number at the notification service that gave it one. */
  notification?: { id: number; service: string };
}

export interface BannerEvents {
  /** Called with an empty handle when the user has dismissed the banner. */
  changed(handle: Handle): void;
  failed(cause: string): void;
}

/** One system's way of showing banners. */
export interface Channel {
  /** Takes the place of the banner that `last` names, if that is still up. A failure may come after this resolves. */
  show(banner: Banner, last: Handle, events: BannerEvents): Promise<void>;
  withdraw(session: string, handle: Handle): Promise<void>;
  /** Resolves with the cause if it fails. */
  announce(notice: Notice): Promise<string | undefined>;
  /** Tries another way, after `show` or `announce` has failed. */
  fallBack?(notice: Notice): Promise<unknown>;
  sounds: Record<AlertKind | "notice", string>;
  remedy: Remedy;
}

export const joinLines = (...lines: (string | undefined)[]): string => lines.filter(Boolean).join("\n");

import { describeProject, type Located } from "../../shared/wording";
import type { Services } from "../config/services";
import { createTopic } from "../system/topic";
import type { Banners } from "./desktop/banners";

/** The pause of all alerts, the projects that are silenced, and the alerts that are about no wait or turn. */
export function createWarnings(
  stored: { pausedUntil?: number; silenced?: string[] },
  banners: Banners,
  { clock, save }: Services,
) {
  const changes = createTopic();
  let until = stored.pausedUntil;
  const silenced = new Set(stored.silenced);
  const pausedUntil = () => (clock.now() < (until ?? 0) ? until : undefined);

  return {
    pausedUntil,
    onPause: changes.subscribe,
    pause(seconds: number) {
      until = seconds ? clock.now() + seconds * 1000 : undefined;
      save();
      changes.publish();
    },

    silenced: () => [...silenced].sort(),
    isSilenced: (session: Located) => silenced.has(describeProject(session)),
    silence(project: string, isSilenced: boolean) {
      if (isSilenced) silenced.add(project);
      else silenced.delete(project);
      save();
      changes.publish();
    },

    /** Returns false while alerts are paused. */
    warn(title: string, message: string): boolean {
      // A notifier that fails is reported as one of the companion's problems.
      if (!pausedUntil()) banners.announce(title, message).catch(() => {});
      return !pausedUntil();
    },
  };
}

export type Warnings = ReturnType<typeof createWarnings>;

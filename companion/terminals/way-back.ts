import type { Jump } from "../../shared/methods";
import type { Automation, RunScript } from "./automation";
import type { Spot } from "./driver";
import { unreached } from "./jump";
import { startTrip, type StayCheck, type Trip } from "./trip";

const NOWHERE = "there has been no jump to go back from";
const UNKNOWN = "Beckon could not tell where you were before the jump";

/** Remembers where the user was before a round of jumps. A round lasts until they go back, or move by themselves. */
export function createWayBack(automationFor: (inClient?: RunScript) => Automation) {
  let round: { origin: Trip["departure"]; checks: StayCheck[] } | undefined;

  return {
    /** Runs a jump as part of the round. One that reaches nothing leaves the round as it was. */
    async travel<Outcome extends Jump>(jump: (trip: Trip) => Promise<Outcome>, inClient?: RunScript) {
      const before = round;
      const trip = startTrip(automationFor(inClient), before?.checks);
      const outcome = await jump(trip);
      if (outcome.reached === "none") return outcome;
      // If the round has changed meanwhile, it was another press of the hotkey that moved the user.
      const isNew = (await trip.hasMoved) && round === before;
      const kept = (!isNew && round?.origin) || [];
      round = { origin: new Map([...trip.departure, ...kept]), checks: trip.checks };
      return outcome;
    },

    async back(inClient?: RunScript): Promise<Jump> {
      if (!round) return unreached(NOWHERE);
      const spots = [...round.origin.values()].filter((spot) => spot !== undefined);
      round = undefined;
      return restore(spots, automationFor(inClient));
    },
  };
}

const isDesktop = ({ reach }: Spot) => Number(reach === "window" || reach === "app");

/** Selecting a tab can raise its terminal, so the desktop is restored last. */
async function restore(spots: Spot[], automation: Automation): Promise<Jump> {
  const reached: Spot[] = [];
  const errors: string[] = [];
  let confirmed = true;
  for (const spot of spots.toSorted((a, b) => isDesktop(a) - isDesktop(b))) {
    const outcome = await spot.restore(automation);
    confirmed &&= outcome.ok && outcome.confirmed;
    if (outcome.ok) reached.push(spot);
    else errors.push(outcome.error);
  }
  const obstacle = errors.join("; ") || undefined;
  if (!reached[0]) return unreached(obstacle ?? UNKNOWN);
  const reason = reached.map(({ name }) => name).join(", then ") + (obstacle ? `, but ${obstacle}` : "");
  return { reached: reached[0].reach, confirmed, obstacle, reason };
}

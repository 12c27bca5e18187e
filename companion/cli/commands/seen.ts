import { printable } from "../../../shared/text";
import { describeSession } from "../../../shared/wording";
import { sessionToActOn, withCompanion } from "../client";
import { print } from "../output";

/** With no name, marks every unseen turn. */
export async function seen(name?: string): Promise<void> {
  await withCompanion(async ({ snapshot, request }) => {
    const rows = name ? [await sessionToActOn(name, request)] : snapshot.sessions;
    const unseen = rows.filter((row) => row.unseen);
    await Promise.all(unseen.map(({ id }) => request("markSeen", { session: id })));
    for (const row of unseen) print(printable(`Marked ${describeSession(row)} as seen.`));
    if (!unseen.length) print("Nothing is unseen.");
  });
}

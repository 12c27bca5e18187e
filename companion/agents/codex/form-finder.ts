import type { AgentEvent, Track } from "../events";
import { opened } from "../kit/claims";
import { describeMessage, describeQuestions } from "../kit/describe";
import { readSchemaForm } from "../kit/schema-form";
import type { World } from "../world";
import type { Status } from "./daemon";
import { FROM_SUBAGENT } from "./describe";
import { isForm } from "./forms";
import { toPending, type Pending } from "./pending";
import { withOpenRequests } from "./subscription";
import type { Thread } from "./thread";

const CANNOT_DRAW = "Beckon cannot draw this form, so it can be answered only in its terminal.";

type PendingForm = Extract<Pending, { type: "form" }>;

function toForm(method: string, params: unknown, id: unknown): PendingForm | undefined {
  const request = toPending(method, params, id);
  return request?.type === "form" ? request : undefined;
}

function openForm({ key, serverName, message, mode, requestedSchema }: PendingForm, isSubagents: boolean): AgentEvent {
  const heading = describeMessage("question", message, serverName);
  const { questions } = (mode === "form" && readSchemaForm(requestedSchema)) || {};
  const fields = questions?.length ? describeQuestions({ questions }).parts : [];
  const description = { ...heading, parts: [...heading.parts, ...fields] };
  if (isSubagents) return opened(key, description, { outlivesTurn: true, cannotAnswer: FROM_SUBAGENT });
  if (!questions) return opened(key, description, { cannotAnswer: CANNOT_DRAW });
  // A form with no field asks only for a Yes or a No.
  const decisions = questions.length ? ["deny"] : ["allow", "deny"];
  return opened(key, description, {
    offer: { decisions, takesMessage: false, modes: [], questions },
    wasOffered: true,
  });
}

/** Returns a function that asks the daemon for a thread's forms, once for each wait that no hook explains. */
export function createFormFinder(world: World) {
  const asked = new WeakSet<Status>();

  return async function findForms({ conversation, follower, view, report }: Track<Thread>): Promise<void> {
    const { home, turn, daemon } = follower;
    const statusOf = (id: string) => (id === conversation ? daemon.status : daemon.subagents.get(id));
    const isExplained = view().requests.some((open) => (isForm(open) ? open.parts : open.kind === "permission"));
    if (!home || !turn.usesMcp || isExplained) return;

    for (const id of [conversation, ...daemon.subagents.keys()]) {
      const status = statusOf(id);
      if (!status?.activeFlags.includes("waitingOnApproval") || asked.has(status)) continue;
      asked.add(status);
      await withOpenRequests({ world, home, thread: id }, toForm, (forms) => {
        const events = forms.map((form) => openForm(form, id !== conversation));
        // A later status may be that of another wait, and is asked about in its turn.
        if (statusOf(id) === status) report(follower.news(events), "daemon");
      });
    }
  };
}

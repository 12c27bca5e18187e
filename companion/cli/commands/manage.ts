import { existsSync } from "node:fs";
import { text } from "node:stream/consumers";
import type { Change, Step } from "../../../shared/steps";
import { BeckonError, toProblem } from "../../../shared/errors";
import { manageRequest, type Applied, type ManageRequest, type ManageResult } from "../../../shared/manage";
import { beckonPaths, type Paths } from "../../../shared/paths";
import { parseJson } from "../../../shared/text";
import { findExtra, removeExtra } from "../../agents/install/installer";
import { applySteps } from "../../setup/apply";
import { targetOf } from "../../setup/connections";
import { readOverview } from "../../setup/overview";
import { planFor, toSteps } from "../../setup/plans";
import { findRemote } from "../../setup/remotes";
import { changeSettings, describeSettings } from "../../setup/settings-form";
import { printJson } from "../output";
import { testWait } from "../walkthrough";

/** Answers one request of the Raycast extension. */
export async function manage(): Promise<void> {
  // A plan must not end halfway because Raycast's window has closed.
  process.stdout.removeAllListeners("error").on("error", () => {});
  try {
    const request = manageRequest.safeParse(parseJson(await text(process.stdin))).data;
    if (!request) throw new BeckonError("usage", "The request is not one that this Beckon reads.", "Update Beckon.");
    for await (const result of await answer(beckonPaths(), request)) printJson({ result });
    printJson({ done: true });
  } catch (error) {
    printJson({ error: toProblem(error) });
    process.exitCode = 1;
  }
}

type Result = ManageResult<ManageRequest["ask"]>;

async function answer(paths: Paths, request: ManageRequest): Promise<Result[] | AsyncIterable<Result>> {
  switch (request.ask) {
    case "overview":
      return [await readOverview(paths)];
    case "plan":
      return planFor(paths, request.goal);
    case "apply":
      return apply(paths, await toSteps(paths, request.steps));
    case "test-wait":
      return testWait();
    case "settings":
      return describeSettings(paths);
    case "change-settings":
      changeSettings(paths, request.values);
      return [];
    case "remove-extra": {
      const target = targetOf(paths, request);
      const extra = findExtra(target, request.extra);
      if (extra) removeExtra(extra, target);
      return [];
    }
  }
}

async function* apply(paths: Paths, steps: Step[]): AsyncGenerator<Applied> {
  for (const { action } of steps) keepSshAgent(paths, action);
  for await (const { does, remark, problem, snippet, leftToDo } of applySteps(paths, steps))
    yield { does, remark, problem, snippet, leftToDo };
}

/** Raycast does not have the SSH agent of the user's shell, so a machine keeps its own while that one exists. */
function keepSshAgent(paths: Paths, action: Change): void {
  if (action.name !== "retry-remote" && action.name !== "update-remote") return;
  const { agentSocket } = findRemote(paths, action.remote);
  if (agentSocket && existsSync(agentSocket)) process.env.SSH_AUTH_SOCK = agentSocket;
}

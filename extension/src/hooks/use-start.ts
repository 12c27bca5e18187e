import { confirmAlert, PopToRootType, showHUD } from "@raycast/api";
import { useEffect, useRef } from "react";
import { checkFirstPrompt } from "../../../shared/limits";
import type { Params } from "../../../shared/methods";
import { reveal } from "../../../shared/text";
import { describeCheckout, describeStart } from "../../../shared/wording";
import { ask } from "../lib/companion";
import { showProgress, withToast } from "../lib/feedback";
import type { LaunchOptions, StartRequest } from "../lib/start-request";

/** An alert cannot show a longer prompt whole, so the form does. */
const ALERT_LENGTH = 300;

/** Starts one session at a time, with a toast for progress. A complete request is started without the form, once. */
export function useStart(request?: StartRequest, options?: LaunchOptions) {
  const isBusy = useRef(false);
  const hasTried = useRef(false);

  async function start(params: Params<"new">) {
    if (isBusy.current) return;
    isBusy.current = true;
    await withToast(async () => {
      checkFirstPrompt(params.prompt);
      const toast = await showProgress(params.worktree ? describeCheckout(0) : "Starting…");
      const startedAt = performance.now();
      const timer = setInterval(() => {
        if (params.worktree) toast.title = describeCheckout(performance.now() - startedAt);
      }, 1000);
      const started = await ask("new", params).finally(() => clearInterval(timer));
      // Otherwise Raycast would come back to this form, with the prompt still in it.
      await showHUD(describeStart(started, params.background), { popToRootType: PopToRootType.Immediate });
    })();
    isBusy.current = false;
  }

  useEffect(() => {
    if (!request?.isComplete || !options || hasTried.current) return;
    hasTried.current = true;
    const { agent = "", folder = "", prompt } = request;
    void mayStart(request, options).then((isAllowed) => (isAllowed ? start({ agent, folder, prompt }) : undefined));
  });

  return start;
}

/**
 * Any web page can send a deeplink, whose arguments look like those typed in the root search, and Raycast stops asking
 * once it is told "Always". So the user first sees a prompt, or a folder in which no agent has worked.
 */
async function mayStart({ agent, folder = "", prompt }: StartRequest, { agents, folders }: LaunchOptions) {
  if (!prompt && folders.includes(folder)) return true;
  const shown = reveal(prompt);
  if (shown.length > ALERT_LENGTH || shown.includes("\n")) return false;
  return confirmAlert({
    title: `Start ${agents.find(({ name }) => name === agent)?.label}?`,
    message: [`In ${reveal(folder)}`, shown].filter(Boolean).join("\n\n"),
    primaryAction: { title: "Start" },
  });
}

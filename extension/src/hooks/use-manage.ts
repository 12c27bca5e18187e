import { usePromise } from "@raycast/utils";
import { toProblem } from "../../../shared/errors";
import type { ManageRequest } from "../../../shared/manage";
import { manage } from "../lib/manage";
import { explain } from "../lib/remedies";

/** The results of a request that changes nothing. Never cached, since they hold the phone's topic. */
export function useManage<Request extends ManageRequest>(request: Request) {
  const load = (asked: ManageRequest) => manage(asked as Request);
  // The view shows a failure in place of its content, so the usual toast is turned off.
  const { data, error, isLoading, revalidate } = usePromise(load, [request], { onError: () => {} });
  return { results: data, failure: error && explain(toProblem(error)), isLoading, reload: () => revalidate() };
}

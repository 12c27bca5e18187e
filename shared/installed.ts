import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { orUndefined } from "./errors";
import type { Paths } from "./paths";
import { compareVersions, RELEASE } from "./release";
import { fieldsOf, parseJson } from "./text";

const fieldsIn = (file: string) => fieldsOf(parseJson(orUndefined(() => readFileSync(file, "utf8")) ?? ""));

/** How the copy that setup installed compares with the Beckon that asks. Undefined if there is none. */
export function installedCopy({
  app,
  launcher,
}: Paths): { release: string; is: "older" | "same" | "newer" } | undefined {
  const { version: release } = fieldsIn(join(app, "package.json"));
  if (typeof release !== "string" || !existsSync(launcher)) return undefined;
  const order = compareVersions(release, RELEASE);
  if (order === 0) return { release, is: "same" };
  return { release, is: order < 0 ? "older" : "newer" };
}

/** Whether the companion is down because the user stopped it. */
export const wasStopped = ({ install }: Paths): boolean => fieldsIn(install).stopped === true;

/** Whether the installed copy is older than the Beckon that asks, or an update was killed before its end. */
export function needsUpdate(paths: Paths): boolean {
  const { is } = installedCopy(paths) ?? {};
  return is === "older" || (is !== "newer" && fieldsIn(paths.install).updating === true);
}

/** Whether the companion was started by a Raycast that has been updated since. */
export function hasOlderStarter({ endpoint }: Paths, raycastVersion: string): boolean {
  const { raycast } = fieldsIn(endpoint);
  return typeof raycast === "string" && compareVersions(raycast, raycastVersion) < 0;
}

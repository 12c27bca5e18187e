import type { Driver } from "../driver";
import { hiddenVariables, isIn, isUuid } from "../place";
import { openUrl } from "./mac-app";

/** Jumps by URL, because cmux's socket refuses programs that were not started inside cmux. */
export const cmux: Driver = {
  layer: "terminal",
  platform: "darwin",
  variables: ["CMUX_WORKSPACE_ID", "CMUX_SURFACE_ID", "__CFBundleIdentifier"],
  async find(place) {
    if (!(await isIn(place, /\/cmux[^/]*\.app\//, (env) => env.CMUX_WORKSPACE_ID))) return undefined;
    const env = await place.env();
    if (!env) return hiddenVariables("cmux");
    const { CMUX_WORKSPACE_ID: workspace = "", CMUX_SURFACE_ID: surface = "", __CFBundleIdentifier: build } = env;
    if (!isUuid(workspace) || !isUuid(surface)) return { obstacle: "cmux does not name its tab" };
    const url = `${build?.endsWith(".nightly") ? "cmux-nightly" : "cmux"}://workspace/${workspace}/surface/${surface}`;
    return { reach: "pane", name: "its tab in cmux", focus: () => openUrl(place, url) };
  },
};

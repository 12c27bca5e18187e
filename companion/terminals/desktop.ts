import type { Host } from "./host";
import { macApp } from "./mac-app";
import { x11 } from "./x11";

/** This system's way of raising any terminal. */
export const desktop: Host = process.platform === "darwin" ? macApp : x11;

import { setFlagsFromString } from "node:v8";

/** The companion runs all day and computes little. V8's compilers and a growing young generation would add 10 MB. */
export const limitV8 = () => setFlagsFromString("--no-opt --no-maglev --no-sparkplug --semi-space-growth-factor=1");

import { run } from "./run";

/** Raycast 1 and the released Raycast 2 are the first of these. */
export const RAYCAST_APPS = [
  { name: "Raycast", bundleId: "com.raycast.macos", scheme: "raycast" },
  { name: "Raycast Beta", bundleId: "com.raycast-x.macos", scheme: "raycast-x" },
];

/** A hint to add to a network error: macOS can keep a login service from reaching the local network. */
export const localNetworkHint = (cause: string): string =>
  process.platform === "darwin" && /No route to host|EHOSTUNREACH/.test(cause)
    ? " If it is on your local network, look in System Settings > Privacy & Security > Local Network."
    : "";

/** Whether the macOS application with this bundle id runs. Undefined if the system does not say. */
export async function isRunning(bundleId: string): Promise<boolean | undefined> {
  const found = await run("lsappinfo", ["find", `bundleid=${bundleId}`]);
  return found.ok ? !!found.stdout.trim() : undefined;
}

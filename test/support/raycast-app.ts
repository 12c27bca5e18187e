import { mkdirSync } from "node:fs";
import { pretendMac } from "./sandbox";

/** A Mac on which Raycast is an empty folder that `lsappinfo` says is running. The `ray` that talks to it is real. */
export function installRaycast(box, { running = ["com.raycast.macos"] } = {}) {
  pretendMac(box);
  mkdirSync(box.env.BECKON_RAYCAST, { recursive: true });
  box.standIn(
    "lsappinfo",
    running.map((id) => `[ "$2" != bundleid=${id} ] || echo ASN:0x0-0x1001:`).join("\n") || "exit 1",
  );
  box.standIn("log");
  return { opened: box.standIn("open") };
}

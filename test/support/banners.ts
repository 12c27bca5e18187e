import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Message, sessionBus } from "@jellybrick/dbus-next";
import { startBus } from "./desktop";
import { onCleanup, read } from "./sandbox";

/** What `hearBanners` needs on this system. */
export const BANNERS = process.platform === "darwin" ? [] : ["dbus-daemon"];

/**
 * Stands in for the screen. Call it before the companion starts. Returns a function that lists the text of each banner.
 * `onBanner` is a shell command to run for each. If it fails, the banner is refused in words that quote it.
 */
export async function hearBanners(box, onBanner = "") {
  if (box.isMac) {
    const messages = standInWithInput(box, "terminal-notifier", `[ "$1" = -remove ] || { ${onBanner || ":"}; }`);
    return () => messages().flatMap(({ args, input }) => (args[0] === "-title" ? `${args[1]} ${input}` : []));
  }
  await startBus(box);
  const shown = [];
  const bus = sessionBus({ busAddress: box.env.DBUS_SESSION_BUS_ADDRESS }).on("error", () => {});
  onCleanup(() => bus.disconnect());
  async function answer(call) {
    if (call.member === "GetCapabilities") return Message.newMethodReturn(call, "as", [["body"]]);
    if (call.member !== "Notify") return Message.newMethodReturn(call);
    const id = shown.push(call.body.slice(3, 5).join(" "));
    const { code } = await box.exec("/bin/sh", ["-c", onBanner]);
    return code ? Message.newError(call, "test.Refused", shown.at(-1)) : Message.newMethodReturn(call, "u", [id]);
  }
  bus.addMethodHandler(
    (call) =>
      !!answer(call)
        .then((reply) => bus.send(reply))
        .catch(() => {}),
  );
  await bus.requestName("org.freedesktop.Notifications", 0);
  return () => shown;
}

/** As `box.standIn`, but each call is listed as its `args` and its `input`. */
export function standInWithInput(box, name, script = "") {
  const log = join(box.root, `${name}.inputs`);
  rmSync(log, { force: true });
  box.standIn(name, `input=$(cat); printf '%s\\0' "$input" "$@" '<end>' >> ${log}\n${script}`);
  return () =>
    (existsSync(log) ? read(log) : "")
      .split("<end>\0")
      .slice(0, -1)
      .map((call) => call.split("\0").slice(0, -1))
      .map(([input, ...args]) => ({ input, args }));
}

import { once } from "node:events";
import { join } from "node:path";
import { end, eventually, onCleanup, read, write } from "./sandbox";

const firstLine = async (child) => String((await once(child.stdout, "data"))[0]).trim();
const PIPED = { stdio: ["ignore", "pipe", "ignore"] };

/** Gives the sandbox an X server of its own. */
async function startX(box) {
  const server = box.background("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-noreset"], PIPED);
  // On SIGTERM it removes its socket.
  onCleanup(() => end(server, "SIGTERM"));
  box.env.DISPLAY = `:${await firstLine(server)}`;
}

export const DUNST = ["Xvfb", "dbus-daemon", "dbus-send", "dunst", "dunstctl"];

/** Gives the sandbox a session bus of its own. */
export async function startBus(box) {
  // No service folders, so that the bus starts nothing by itself.
  const config = join(box.root, "bus.conf");
  write(
    config,
    `<busconfig><type>session</type><listen>unix:path=${box.root}/bus</listen>
     <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`,
  );
  box.bus = box.background("dbus-daemon", [`--config-file=${config}`, "--print-address"], PIPED);
  box.env.DBUS_SESSION_BUS_ADDRESS = await firstLine(box.bus);
}

/** Gives the sandbox a session bus with the real dunst on it. */
export async function startDunst(box, setting = "") {
  await startX(box);
  await startBus(box);
  const settings = join(box.root, "dunstrc");
  write(settings, `[global]\nmarkup = full\nstack_duplicates = false\n${setting}\n[urgency_normal]\ntimeout = 0\n`);
  box.background("dunst", ["-config", settings]);

  const dunstctl = async (...args) => (await box.exec("dunstctl", args)).stdout.trim();
  const expectDisplayed = (count) =>
    eventually(async () => expect(await dunstctl("count", "displayed")).toBe(`${count}`));
  await expectDisplayed(0);
  return {
    expectDisplayed,
    openMenu: () => dunstctl("context"),
    click: () => dunstctl("action", "0"),
    /** Every banner so far, oldest first. It closes those that are still up. */
    async history() {
      await dunstctl("close-all");
      const [banners] = JSON.parse(await dunstctl("history")).data;
      return banners.sort((a, b) => a.id.data - b.id.data).map(({ summary, body }) => [summary.data, body.data]);
    },
  };
}

export const WINDOWS = ["openbox", "xterm", "xdotool"];

/** Adds a window manager to the sandbox's X server. */
export async function startWindows(box) {
  box.background("openbox", []);
  const xdotool = async (...args) => (await box.exec("xdotool", args)).stdout.trim();
  await eventually(async () => expect(await xdotool("get_num_desktops")).not.toBe(""));
  let count = 0;

  /** `start` is given a command that announces itself and then runs `command`. Resolves once its window is in front. */
  async function opens(start, command = ["sleep", "600"]) {
    const file = join(box.root, `window ${++count}`);
    await start(["sh", "-c", 'echo $$ $WINDOWID > "$0"; exec "$@"', file, ...command]);
    return eventually(async () => {
      const [pid, window] = read(file).trim().split(" ");
      expect(await xdotool("getactivewindow")).toBe(window);
      return { pid: Number(pid), window };
    }, 40_000);
  }

  return {
    xdotool,
    opens,
    xterm: (command = undefined) => opens((args) => box.background("xterm", ["-e", ...args]), command),
    /** No window is active while the focus is being handed over, so this waits for one. */
    active: () =>
      eventually(async () => {
        const window = await xdotool("getactivewindow");
        expect(window).not.toBe("");
        return window;
      }),
    raise: ({ window }) => xdotool("windowactivate", "--sync", window),
  };
}

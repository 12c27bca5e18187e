import { join } from "node:path";
import { routeTo, travel, unreached } from "../../../companion/terminals/jump";
import { bookmarksForOpening } from "../../../companion/terminals/open";
import { isOn, startTrip } from "../../../companion/terminals/trip";
import { createWayBack } from "../../../companion/terminals/way-back";
import { mac, say } from "../../support/mac";
import { write } from "../../support/sandbox";

describe("a round", () => {
  /** A desktop that shows one named window at a time. */
  function desktop() {
    const screen = { front: "editor" };
    const show = async (id) => ((screen.front = id), { ok: true, confirmed: true });
    const spotOf = (id) => ({ id, reach: "window", name: id, restore: () => show(id) });
    const bookmark = { key: "desktop", read: async () => spotOf(screen.front) };
    const route = (id) => [
      { reach: "window", name: id, bookmark: { ...bookmark, ownId: () => id }, focus: () => show(id) },
    ];
    const way = createWayBack(() => undefined);
    return { screen, way, jump: (id) => way.travel((trip) => travel(route(id), trip)) };
  }

  test("keeps its origin through a jump that reaches nothing, even after a move by hand", async () => {
    const { screen, way, jump } = desktop();
    await jump("a");
    screen.front = "browser";
    await way.travel(async () => unreached("it has no terminal"));
    expect((await way.back()).reason).toBe("editor");
  });

  test("is not broken by a second press that comes while the first is landing", async () => {
    const { screen, way, jump } = desktop();
    await jump("a");
    screen.front = "browser";
    await way.travel(async (trip) => {
      await jump("b");
      await trip.depart([{ key: "desktop", read: async () => undefined }]);
      return { reached: "window" };
    });
    expect((await way.back()).reason).toBe("browser");
  });
});

// None of these programs runs here. The replies of lsappinfo follow published captures.
describe("on a Mac", () => {
  const app = (name, program = name) => `/Applications/${name}.app/Contents/MacOS/${program}`;
  const SAFARI = ["Safari", "com.apple.Safari", 300];

  function desk(terminal, options) {
    const m = mac(terminal, options);
    const way = createWayBack(m.automation.orIn);
    const route = (trip) => routeTo(m.facts, trip.table, trip.automation);
    const describe = ([name, id, pid]) =>
      say(
        `"${name}" ASN:0x0-0x1: (in front)\n    bundleID="${id}"\n    bundle path="/Applications/${name}.app"\n    pid = ${pid} type="Foreground"`,
      );
    return {
      ...m,
      back: way.back,
      travel: () => way.travel(async (trip) => travel(await route(trip), trip)),
      async isOn() {
        const trip = startTrip(m.automation);
        return isOn(await route(trip), trip);
      },
      showTab: (id) => write(join(m.box.home, "tab"), `${id}\n`),
      showApp: (front, behind = front) =>
        m.box.standIn(
          "lsappinfo",
          `case "$*" in front | find*) echo ASN:0x0-1: ;; visible*) echo 'ASN:0x0-0x2-"Behind": ASN:0x0-0x3-"Finder":' ;;
           "info ASN:0x0-0x1:") ${describe(front)} ;; "info ASN:0x0-0x2:") ${describe(behind)} ;; esac`,
        ),
    };
  }

  const FRONT = 'cat "$HOME/tab"';
  const SELECT = 'echo "$4" > "$HOME/tab"; echo found';
  const TABS = say("mine\t/dev/ttys001\nits\t/dev/ttys003");

  test.each([
    ["Terminal", "/dev/ttys003", { "front window": FRONT, activate: SELECT }],
    ["iTerm2", "its", { "select s": SELECT, "current session": FRONT, repeat: TABS }],
    ["Ghostty", "its", { "front window": FRONT, "focus (": SELECT, repeat: TABS }],
  ])("%s gets its tab back, and then the application comes forward", async (name, own, replies) => {
    const m = desk(app(name), { replies });
    m.showApp(SAFARI);
    m.showTab("mine");
    // Until a jump has been allowed, only the application can be told.
    await m.travel();
    expect(await m.back()).toEqual({ reached: "app", confirmed: true, reason: "Safari" });

    m.showTab("mine");
    await m.travel();
    expect(await m.isOn()).toBe(false);
    m.showApp([name, "a.terminal", 97]);
    expect(await m.isOn()).toBe(true);
    const { length } = m.scripts();
    await m.travel();
    expect(
      m
        .scripts()
        .slice(length)
        .flatMap(([, ...args]) => args),
    ).toEqual([own]);

    expect(await m.back()).toMatchObject({ confirmed: true, reason: `your tab in ${name}, then Safari` });
    expect(
      m
        .scripts()
        .flatMap(([, ...args]) => args)
        .at(-1),
    ).toBe("mine");
    expect(m.opened().at(-1)).toEqual(["-a", "/Applications/Safari.app"]);
  });

  test.each(["com.raycast.macos", "fr.julienxx.oss.terminal-notifier"])("%s is looked past", async (id) => {
    const m = desk(app("Alacritty"));
    m.showApp(["Launcher", id, 200], SAFARI);
    await m.travel();
    expect((await m.back()).reason).toBe("Safari");
  });

  test("an application that has quit is not launched", async () => {
    const m = desk(app("Alacritty"));
    m.showApp(SAFARI);
    await m.travel();
    m.box.standIn("lsappinfo");
    expect([await m.back(), m.opened().length]).toEqual([unreached("Safari has quit"), 1]);
  });

  test("an editor in front continues the round, though its shells descend from a helper", async () => {
    const helper = "/Applications/Cursor.app/Contents/Frameworks/Helper.app/Contents/MacOS/Helper";
    const m = desk(helper, { above: [app("Cursor")] });
    m.showApp(SAFARI);
    await m.travel();
    m.showApp(["Cursor", "an.editor", 96]);
    // The application alone does not show which of its terminals the user is in.
    expect(await m.isOn()).toBe(false);
    await m.travel();
    expect((await m.back()).reason).toBe("Safari");
  });

  test("WezTerm gets its pane back", async () => {
    const m = desk(app("WezTerm", "wezterm-gui"));
    const panes = say('[{"window_id":0,"pane_id":4,"tty_name":"/dev/ttys003"}]');
    const calls = m.box.standIn("wezterm", `case $3 in list) ${panes} ;; *) ${say('[{"focused_pane_id":0}]')} ;; esac`);
    await m.travel();
    expect((await m.back()).reason).toBe("your pane in WezTerm");
    expect(calls().at(-1).slice(2)).toEqual(["activate-pane", "--pane-id", "0"]);
  });

  test("a new terminal notes that terminal's tab and the application", () => {
    mac(app("Terminal"));
    expect(bookmarksForOpening("auto").map(({ key }) => key)).toEqual(["com.apple.Terminal", "macOS"]);
  });
});

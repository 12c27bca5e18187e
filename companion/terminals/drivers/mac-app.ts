import { basename } from "node:path";
import { excerpt } from "../../../shared/text";
import { isRunning } from "../../system/mac-apps";
import type { ProcessInfo } from "../../system/processes";
import { outputOf, run } from "../../system/run";
import { attempt, type Attempt, type Bookmark, type Driver, type Spot } from "../driver";
import type { Place } from "../place";

/** Any application on macOS. Neither `open` nor `lsappinfo` needs a permission. */
export const macApp: Driver = {
  layer: "desktop",
  platform: "darwin",
  variables: ["__CFBundleIdentifier"],
  bookmark: () => bookmark,
  async find(place) {
    const app = await findApp(place);
    if (!app) return undefined;
    return {
      reach: "app",
      name: app.name,
      bookmark: { ...bookmark, ownId: () => app.pid?.toString() },
      focus: async () => attempt(await run("open", app.args)),
      isInFront: () => place.share(`front ${app.id ?? app.pid}`, () => isFront(app)),
    };
  },
};

interface App {
  name: string;
  /** The arguments that name the application to `open`. */
  args: string[];
  pid?: number;
  id?: string;
}

/** The application that a place is in. Only a running one is returned, since `open` would launch any other. */
export async function findApp(place: Place): Promise<App | undefined> {
  // iTerm2's shells descend from a server that lies outside its bundle, and that outlives it.
  const isServer = place.owner?.command.includes("/iTermServer");
  const program = isServer ? (await place.table.find(/^iTerm2$/))?.[0] : place.owner;
  const bundle = bundleOf(program);
  if (program && bundle) {
    const { pid } = mainProcess(program, bundle, place);
    return { name: nameOf(bundle), args: ["-a", bundle], pid };
  }

  const id = place.owner || place.isDetached ? undefined : (await place.env())?.__CFBundleIdentifier;
  return id && /^\w[\w.-]*$/.test(id) && (await isRunning(id)) ? { name: id, args: ["-b", id], id } : undefined;
}

/** The outer bundle, where the program is a helper inside it. */
export const bundleOf = (program?: ProcessInfo): string | undefined =>
  /^(\/.*?\.app)\/Contents\//.exec(program?.command ?? "")?.[1];

const nameOf = (bundle: string) => basename(bundle, ".app").replace(/^iTerm$/, "iTerm2");

/** An editor's shells descend from a helper, but macOS names the helper's parent as the application in front. */
function mainProcess(program: ProcessInfo, bundle: string, place: Place): ProcessInfo {
  const parent = place.lineage.find(({ pid }) => pid === program.parent);
  return parent?.command.startsWith(`${bundle}/`) ? mainProcess(parent, bundle, place) : program;
}

/** The serial numbers of the applications that an `lsappinfo` command lists. */
async function listApps(command: "front" | "visibleProcessList"): Promise<string[]> {
  const listed = await outputOf("lsappinfo", [command]);
  // macOS 14 can leave out the second 0x, and then does not know the number itself.
  return [...listed.matchAll(/ASN:(0x\w+)-(?:0x)?(\w+)/g)].map(([, high, low]) => `ASN:${high}-0x${low}:`);
}

async function isFront({ pid, id }: App): Promise<boolean> {
  const [front] = await listApps("front");
  if (!front) return false;
  const info = await outputOf("lsappinfo", ["info", "-only", id ? "bundleid" : "pid", front]);
  // In each pattern, the first alternative is the output of older macOS versions.
  const pattern = id ? /(?:"CFBundleIdentifier"|bundleID)="([^"]*)"/ : /(?:"pid"=|\bpid = )(\d+)/;
  return pattern.exec(info)?.[1] === (id ?? `${pid}`);
}

/** The applications through which a jump is asked for. They are in front only for that moment. */
const LAUNCHERS = /^com\.raycast\.|^com\.runningwithcrayons\.|terminal-notifier|^com\.apple\.notificationcenterui$/;

const bookmark: Bookmark = {
  key: "macOS",
  // The visible applications are listed from front to back, so the first is the one behind a launcher.
  read: async () => (await firstOf("front")) ?? firstOf("visibleProcessList"),
};

async function firstOf(command: Parameters<typeof listApps>[0]): Promise<Spot | undefined> {
  const [serial] = await listApps(command);
  const info = serial ? await run("lsappinfo", ["info", serial]) : undefined;
  const field = (pattern: RegExp) => pattern.exec(info?.stdout ?? "")?.[1];
  const pid = field(/\bpid = (\d+)/);
  const id = field(/\bbundleID="(.+)"/);
  const bundle = field(/\bbundle path="(\/.+)"/);
  if (!pid || !id || !bundle || LAUNCHERS.test(id)) return undefined;
  const name = excerpt(nameOf(bundle));
  const restore = async (): Promise<Attempt> =>
    (await isRunning(id)) ? attempt(await run("open", ["-a", bundle])) : { ok: false, error: `${name} has quit` };
  return { id: pid, reach: "app", name, restore };
}

/** Opening a URL reports nothing back, so the attempt is never confirmed. */
export async function openUrl(place: Place, url: string): Promise<Attempt> {
  return (await findApp(place))
    ? attempt(await run("open", [url]), false)
    : { ok: false, error: "its terminal is not running" };
}

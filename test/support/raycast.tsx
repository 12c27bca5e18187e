// Plays the part of the Raycast application: it loads a command, draws its frames, and owns the selection and the search.
import childProcess from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isValidElement, Profiler, StrictMode } from "react";
import { create } from "react-test-renderer";
import * as api from "./raycast-api";
import { descendants, faultsOf, formValues, illFormed, keysOf, namedCommands } from "./raycast-rules";
import { eventually, onCleanup, ROOT } from "./sandbox";

export const BUILT = join(ROOT, "dist/extension");

/** After this many frames in a row with no change, Raycast warns that it may end the command. */
const MAX_IDLE_FRAMES = 20;
/** Raycast tells of a selection from another process, so some time after making it. */
const REPORT_MS = 10;

// Without this the renderer logs, on each use, that it is deprecated.
globalThis.IS_REACT_NATIVE_TEST_ENVIRONMENT = true;

/** What Raycast would have refused in this test. Any of it fails the test. */
export const refusals = [];
const windows = new Set();

beforeEach(() => {
  // A HUD closes Raycast's window, and the commands in it.
  api.showHUD.mockImplementation(async () => windows.forEach((view) => view.unload()));
  api.confirmAlert.mockReset().mockResolvedValue(true);
  api.launchCommand.mockImplementation(async ({ name }) => void commandOf(name));
});

afterEach(() => {
  const said = [api.showHUD, api.showToast, api.confirmAlert, api.Clipboard.copy].map(({ mock }) => mock.calls);
  const faults = [...new Set([...refusals.splice(0), ...illFormed(said), ...namedCommands(said)])];
  api.cached.clear();
  jest.clearAllMocks();
  expect(faults).toEqual([]);
});

function commandOf(name) {
  const { commands } = JSON.parse(readFileSync(join(api.environment.assetsPath, "../package.json"), "utf8"));
  const command = commands.find((each) => each.name === name);
  if (!command) throw new Error(`No enabled command is named ${name}.`);
  return command;
}

/** What Raycast gives its commands. Raycast 1 gives no PATH, and Raycast 2 that of the login shell. */
const environmentOf = (box, version, scheme) => ({
  HOME: box.home,
  TMPDIR: box.root,
  LC_ALL: "en_US@rg=auzzzz-u-hc-h23-u-ca-gregory-u-nu-latn",
  TZ: "Australia/Sydney",
  NODE_ENV: "production",
  EXTENSION_NAME: "beckon",
  RAYCAST_VERSION: version,
  RAYCAST_SCHEME: scheme,
  ...(version.startsWith("1.") ? { __CFBundleIdentifier: "com.raycast.macos" } : { PATH: box.env.PATH }),
});

/**
 * A command as `ray build` bundled it, with the real @raycast/utils inside, pointed at the sandbox. Only a sandbox on the
 * macOS paths finds its stand-ins without a PATH, so any other gets Raycast 2.
 */
export function load(name, box, options = {}) {
  const { launchType = "userInitiated", scheme = "raycast", version, ...preferences } = options;
  const raycastVersion = version ?? (box.isMac ? "1.104.25" : "2.8.2");
  const built = box.extension ?? BUILT;
  const assetsPath = join(built, "assets");
  Object.assign(api.environment, { launchType, extensionName: "beckon", assetsPath, raycastVersion });
  api.getPreferenceValues.mockReturnValue({ home: box.paths.home, ...preferences });
  const { env } = process;
  process.env = environmentOf(box, raycastVersion, scheme);
  onCleanup(() => (process.env = env));
  keepFenced(box);
  return createRequire(__filename)(join(built, `${name}.js`)).default;
}

/** Commands give their programs a short list of variables, without those of the sandbox's fence. This adds them. */
function keepFenced(box) {
  const fence = Object.fromEntries(Object.entries(box.env).filter(([name]) => /^(NODE_OPTIONS|BECKON_)/.test(name)));
  for (const name of ["spawn", "spawnSync", "execFile"]) {
    const start = childProcess[name];
    childProcess[name] = (file, args, options, ...rest) => {
      const fenced = options?.env ? { ...options, env: { ...fence, ...options.env } } : options;
      return start(file === "osascript" ? join(box.bin, file) : file, args, fenced, ...rest);
    };
    onCleanup(() => (childProcess[name] = start));
  }
}

export const all = (node, type) => node.findAll((found) => found.type === type);
export const propsOf = (node, type) => all(node, type).map(({ props }) => props);

/** Opens a view or a menu, and waits until it has loaded. A menu that was run in the background is then unloaded. */
export async function open(name, box, { launchContext, ...options } = {}) {
  const Command = load(name, box, options);
  const view = await show(<Command launchContext={launchContext} />, commandOf(name).mode);
  if (options.launchType === "background") view.unload();
  return view;
}

/** Also for the view that an action pushes. */
export async function show(element, mode = "view") {
  const frames = [];
  const listeners = new Set();
  const selection = { id: undefined, index: 0, asked: undefined, order: "" };
  let [search, idleFrames, isLoaded] = ["", 0, true];

  const items = () => descendants(frames.at(-1)).filter(({ type }) => type === "List.Item");
  const matches = ({ props: { title = "", keywords = [] } }) =>
    [title, ...keywords].some((text) => text.toLowerCase().includes(search.toLowerCase()));
  const visibleIds = () =>
    items()
      .filter(matches)
      .map(({ props }) => props.id);

  function select(id) {
    selection.index = Math.max(0, visibleIds().indexOf(id));
    if (id === selection.id) return;
    selection.id = id;
    setTimeout(() => {
      if (!isLoaded) return;
      listeners.forEach((listener) => listener());
      propsOf(renderer.root, "List")[0]?.onSelectionChange?.(id ?? null);
    }, REPORT_MS);
  }

  /** When the items change, the selection stays at its position, unless the command names an item. */
  function settleSelection() {
    const [ids, asked] = [visibleIds(), frames.at(-1)?.props.selectedItemId];
    if (ids.join() === selection.order && asked === selection.asked) return;
    Object.assign(selection, { order: ids.join(), asked });
    select(ids.includes(asked) ? asked : (ids[selection.index] ?? ids.at(-1)));
  }

  function onFrame() {
    const frame = JSON.parse(JSON.stringify(renderer.toJSON(), (_, value) => flatten(value)));
    idleFrames = frames.length && isDeepStrictEqual(frame, frames.at(-1)) ? idleFrames + 1 : 0;
    frames.push(frame);
    refusals.push(...faultsOf(frame), ...(idleFrames > MAX_IDLE_FRAMES ? ["It renders with nothing changed"] : []));
    settleSelection();
  }

  const application = {
    selectedId: () => selection.id,
    subscribe: (listener) => (listeners.add(listener), () => listeners.delete(listener)),
  };
  const renderer = create(
    <StrictMode>
      <api.Application value={application}>
        <Profiler id="command" onRender={onFrame}>
          {element}
        </Profiler>
      </api.Application>
    </StrictMode>,
    { unstable_isConcurrent: true },
  );

  /** Closing a menu unloads its command, once the item's action has run. */
  async function perform({ onAction }, type = "left-click") {
    if (!isLoaded) throw new Error("The command has been unloaded.");
    await (mode === "menu-bar" ? onAction({ type }) : onAction());
    if (mode === "menu-bar") view.unload();
  }

  const actions = () =>
    renderer.root
      .findAll(({ type }) => typeof type === "string" && /^(Action(\.|$)|MenuBarExtra\.Item)/.test(type))
      .map(({ props }) => props);
  const action = (fits, name) =>
    eventually(() => actions().find(fits) ?? Promise.reject(new Error(`There is no action ${name}.`)));

  const view = {
    /** Every frame that it has drawn, the loading ones too. */
    frames,
    get root() {
      return renderer.root;
    },
    isLoaded: () => isLoaded,
    unload() {
      if (isLoaded) renderer.unmount();
      isLoaded = false;
      windows.delete(view);
    },
    /** Those of the selected item, or of the menu. */
    actions,
    action: (title) => action((each) => each.title === title, title),
    choose: async (title) => perform(await view.action(title)),
    rightClick: async (title) => perform(await view.action(title), "right-click"),
    press: async (keys) =>
      perform(await action((each) => each.shortcut && keysOf(each.shortcut) === keysOf(api.shortcut(keys)), keys)),
    /** Waits until the detail pane or the full view holds this text or fits this pattern, and returns its Markdown. */
    expectDetail: (expected) =>
      eventually(() => {
        const [{ markdown }] = ["List.Item.Detail", "Detail"].flatMap((type) => propsOf(renderer.root, type));
        expect(markdown).toMatch(expected);
        return markdown;
      }),
    selected: () => items().find(({ props }) => props.id === selection.id)?.props.title,
    async select(title) {
      const { props } = await eventually(() => items().find((each) => each.props.title === title) ?? Promise.reject());
      select(props.id);
      await new Promise((resolve) => setTimeout(resolve, REPORT_MS));
      await eventually(() => expect(items().find((each) => each.props.id === props.id).children).toBeTruthy());
    },
    /** Returns the titles that are left. */
    search(text) {
      [search, selection.index] = [text, 0];
      settleSelection();
      return items()
        .filter(matches)
        .map(({ props }) => props.title);
    },
    /** Sends a form by the action of this title, or else its first, with these fields filled in and the others untouched. */
    submit: (entered = {}, title = undefined) =>
      propsOf(renderer.root, "Action.SubmitForm")
        .find((each) => !title || each.title === title)
        .onSubmit(formValues(frames.at(-1), entered)),
  };
  if (mode === "view") windows.add(view);
  onCleanup(view.unload);
  const isLoading = (frame) => descendants(frame).some(({ props }) => props.isLoading);
  await eventually(() => expect(frames.length > 0 && !isLoading(frames.at(-1))).toBe(true));
  return view;
}

/** As a frame crosses to Raycast: a handler becomes a name, and a view that would be pushed stays behind. */
const flatten = (value) => (typeof value === "function" ? "handler" : isValidElement(value) ? "view" : value);

/** The titles that the open action panel shows, where a submenu is one. */
export function topActions({ frames }) {
  const titlesIn = ({ type, props, children }) =>
    /^ActionPanel(\.Section)?$/.test(type) ? (children ?? []).flatMap(titlesIn) : props.title;
  return titlesIn(descendants(frames.at(-1)).find(({ type }) => type === "ActionPanel"));
}

/** The toasts that have been shown, without those of progress. */
export const outcomes = () => api.showToast.mock.calls.flat().filter(({ style }) => style !== "Animated");

/** Each section's title, followed by the titles of its items, without their alternates. */
export const sections = (node, family) =>
  all(node, `${family}.Section`)
    .filter(({ props }) => props.title)
    .map((section) => [
      section.props.title,
      ...section.findAll(({ type }) => type === `${family}.Item`, { deep: false }).map(({ props }) => props.title),
    ]);

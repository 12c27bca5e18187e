import { createRequire } from "node:module";
import { join } from "node:path";
import { create } from "react-test-renderer";
import { cached, environment, getPreferenceValues } from "./raycast-api";
import { eventually, onCleanup, ROOT } from "./sandbox";

export const BUILT = join(ROOT, "dist/extension");

// Without this the renderer logs, on each use, that it is deprecated.
globalThis.IS_REACT_NATIVE_TEST_ENVIRONMENT = true;

afterEach(() => {
  cached.clear();
  jest.clearAllMocks();
});

/** A command as `ray build` bundled it, with the real @raycast/utils inside, pointed at the sandbox. */
export function load(name, box, { launchType = "userInitiated", ...preferences } = {}) {
  Object.assign(environment, { launchType, extensionName: "beckon", assetsPath: join(BUILT, "assets") });
  getPreferenceValues.mockReturnValue({ home: box.paths.home, ...preferences });
  return createRequire(__filename)(join(BUILT, `${name}.js`)).default;
}

export const all = (node, type) => node.findAll((found) => found.type === type);
export const propsOf = (node, type) => all(node, type).map(({ props }) => props);

/** Opens a view or a menu, and waits until it has loaded. */
export async function open(name, box, options = {}) {
  const Command = load(name, box, options);
  return show(<Command />);
}

/** Also for the view that an action pushes. */
export async function show(element) {
  const view = create(element, { unstable_isConcurrent: true });
  onCleanup(() => view.unmount());
  // A count, because printing the nodes for a failed attempt takes seconds.
  await eventually(() => expect(view.root.findAll(({ props }) => props.isLoading).length).toBe(0));
  return view;
}

/** Chooses the action or menu item of that title. */
export const choose = (node, title) =>
  node.find(({ type, props }) => typeof type === "string" && props.title === title && props.onAction).props.onAction();

/** Each section's title, followed by the titles of its items. */
export const sections = (node, family) =>
  all(node, `${family}.Section`)
    .filter(({ props }) => props.title)
    .map((section) => [section.props.title, ...propsOf(section, `${family}.Item`).map(({ title }) => title)]);

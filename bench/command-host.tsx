// Runs one Raycast command in a worker, with the tests' stand-in for the API, and says when it has drawn an element.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { compileFunction } from "node:vm";
import { parentPort, workerData } from "node:worker_threads";
import * as react from "react";
import * as jsxRuntime from "react/jsx-runtime";
import { create } from "react-test-renderer";
import * as api from "../test/support/raycast-api";

const { file, shows, home, assetsPath } = workerData;

Object.assign(api.environment, {
  launchType: "background",
  extensionName: "beckon",
  assetsPath,
  raycastVersion: "2.8.2",
});
const supplied = {
  react,
  "react/jsx-runtime": jsxRuntime,
  "@raycast/api": { ...api, getPreferenceValues: () => ({ home }) },
};

function loadCommand() {
  const module = { exports: {} };
  const requireBuiltin = createRequire(file);
  const run = compileFunction(readFileSync(file, "utf8"), ["module", "exports", "require"], { filename: file });
  run(module, module.exports, (name) => supplied[name] ?? requireBuiltin(name));
  return module.exports.default;
}

const isAwaited = ({ type, props }) =>
  type === shows.type && Object.entries(shows.props ?? {}).every(([name, value]) => props[name] === value);

/** Reports after the first frame. */
function Watched({ children }) {
  react.useEffect(report);
  return children;
}

function report() {
  if (renderer.root.findAll(isAwaited).length) parentPort.postMessage("drawn");
}

let isDue = false;
/** Each item of a list subscribes once it is drawn. */
function subscribe() {
  if (!isDue) queueMicrotask(report);
  isDue = true;
  return () => {};
}

const Command = loadCommand();
const renderer = create(
  <api.Application value={{ subscribe, selectedId: () => "claude:session-0" }}>
    <Watched>
      <Command />
    </Watched>
  </api.Application>,
  { unstable_isConcurrent: true },
);

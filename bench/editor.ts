import { shellCommand } from "../shared/text";
import { addCodeServer, startDesktop, startEditor, waitIn } from "../test/editor/editor";
import { sleep } from "../test/support/sandbox";
import { waitInTmux } from "./commands";
import { FIGURES } from "./figures";
import { figure, ratio } from "./report";
import { installed, race, serveProbed } from "./rig";

/** Longer than the minute after which the editor tells its extensions that the user is idle. */
const IDLE_MS = 75_000;

export async function editor() {
  const box = await installed(addCodeServer);
  const desktop = await startDesktop(box);
  const { ask } = await serveProbed(box);
  await ask("watchSockets");
  const openWindow = await startEditor(box, desktop);
  const window = await openWindow("shop");
  const shells = [await window.openTerminal(), await window.openTerminal()];
  const inEditor = [await waitIn(box, shells[0]), await waitIn(box, shells[1])];
  const inTmux = await waitInTmux(box);

  // Each jump goes to the terminal that is not in front.
  const commands = [inEditor[0], inTmux[0], inEditor[1], inTmux[1]].map((session) =>
    shellCommand(box.paths.launcher, "focus", session),
  );
  const [toFirst, toFirstPane, toSecond, toSecondPane] = await race(box, 20, commands);
  // A jump that moved nobody would be quick too.
  await window.expectShell(shells[1]);

  const before = await ask("bytesRead");
  await sleep(IDLE_MS);
  const sent = (await ask("bytesRead")) - before;
  // A window that was not connected would send nothing too.
  expect(before).toBeGreaterThan(0);
  await window.expectCount("4 waiting");
  return [
    ratio(
      "A jump to an editor's terminal, against one to a tmux pane",
      (toFirst + toSecond) / 2,
      (toFirstPane + toSecondPane) / 2,
      FIGURES.editorJump,
    ),
    figure("Sent by an idle editor window in 75 s", sent, FIGURES.idleEditor, (bytes) => `${bytes} bytes`),
  ];
}

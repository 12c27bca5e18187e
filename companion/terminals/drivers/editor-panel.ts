import type { EditorWindow } from "../../editors/windows";
import type { Driver, Level } from "../driver";
import { appOf, bringForward, editorBookmark, isLeftToDesktop } from "../editor-window";
import { isUuid, upToOwner, type Place } from "../place";

/** An agent that one of a window's extensions runs, with no terminal. */
export const editorPanel: Driver = {
  layer: "terminal",
  async find(place, { editorWindows }) {
    const hosts = ({ description }: EditorWindow) => upToOwner(place).some(({ pid }) => pid === description.pid);
    const window = editorWindows().find(hosts);
    return window && { ...levelOf(place, window), raises: !isLeftToDesktop(window), bookmark: editorBookmark };
  },
};

function levelOf({ lineage: [own], conversation: { id, surface = "" } = {} }: Place, window: EditorWindow): Level {
  const { pid: host, surfaces } = window.description;
  // A panel that does not run this very process would resume the conversation a second time.
  if (!surfaces.includes(surface) || !isUuid(id) || own?.parent !== host)
    return {
      reach: "window",
      name: `its window in ${appOf(window)}`,
      focus: () => bringForward(window, { do: "look" }),
    };
  return {
    reach: "tab",
    name: `its conversation in ${appOf(window)} (unconfirmed)`,
    async focus() {
      const asked = await bringForward(window, { do: "show-conversation", surface, conversation: id });
      return asked.ok ? { ...asked, confirmed: false } : asked;
    },
  };
}

import type { List } from "@raycast/api";
import { useRef, useState } from "react";

/**
 * Keeps the selection on the item that the user chose when items move, so that Enter goes to that session.
 * Raycast owns the selection, and feeding each change back to it races with the arrow keys and scrolls the list. So it
 * is told an id only when the order of `ids` changes, and that is taken back as soon as the user chooses another.
 * `first` is selected once there are items. `onChoose` hears of the moves that the user has caused.
 */
export function useSteadySelection(ids: string[], first: string | undefined, onChoose: (id: string) => void) {
  const order = ids.join("\n");
  const chosen = useRef(first);
  const [pin, setPin] = useState<{ order: string; id?: string }>({ order });
  if (pin.order !== order) setPin({ order, id: chosen.current && (ids.find((id) => id === chosen.current) ?? ids[0]) });

  const props: Pick<List.Props, "selectedItemId" | "onSelectionChange"> = {
    selectedItemId: pin.id,
    onSelectionChange(id) {
      // Null means that the search hides every item.
      if (!id) return;
      if (chosen.current && id !== chosen.current && id !== pin.id) onChoose(id);
      chosen.current = id;
      if (pin.id && pin.id !== id) setPin({ order });
    },
  };

  /** Does nothing if the user has moved on from that item by themselves. */
  function move(from: string, to: string) {
    if ((chosen.current ?? from) !== from) return;
    chosen.current = to;
    setPin((latest) => ({ ...latest, id: to }));
    onChoose(to);
  }
  return { props, move };
}

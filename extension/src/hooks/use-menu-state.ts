import { useRef, useState } from "react";
import { readMenuState, type MenuState } from "../lib/menu-snapshot";

/** What the menu shows in this run, and a function that reads it again after an action. */
export function useMenuState(): [MenuState, () => void] {
  // In a ref, since Raycast's strict mode would call a state's initializer twice.
  const first = useRef<MenuState>(undefined);
  const [latest, setLatest] = useState<MenuState>();
  return [latest ?? (first.current ??= readMenuState()), () => setLatest(readMenuState())];
}

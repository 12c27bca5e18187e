import { useEffect, useState } from "react";

/** Raycast mounts the actions of the selected item alone, so a `probe` among them tells whether the item is selected. */
export function useSelected() {
  const [isSelected, setIsSelected] = useState(false);
  return { isSelected, probe: <Probe onChange={setIsSelected} /> };
}

function Probe({ onChange }: { onChange(isMounted: boolean): void }) {
  useEffect(() => {
    onChange(true);
    return () => onChange(false);
  }, [onChange]);
  return null;
}

import { useNavigation } from "@raycast/api";
import { useEffect, useRef, useState } from "react";

/** Sends a form, and closes it on success. A second submit is ignored unless the first has failed. */
export function useSendOnce() {
  const { pop } = useNavigation();
  const [isSending, setIsSending] = useState(false);
  // A ref, since both submits can come before the next render.
  const isSpent = useRef(false);
  const isOpen = useRef(true);
  useEffect(() => {
    isOpen.current = true;
    return () => {
      isOpen.current = false;
    };
  }, []);

  async function sendOnce(send: () => Promise<unknown>): Promise<void> {
    if (isSpent.current) return;
    isSpent.current = true;
    setIsSending(true);
    try {
      await send();
      // If the user has left the form meanwhile, a pop would close some other view.
      if (isOpen.current) pop();
    } catch (error) {
      isSpent.current = false;
      throw error;
    } finally {
      setIsSending(false);
    }
  }
  return { isSending, sendOnce };
}

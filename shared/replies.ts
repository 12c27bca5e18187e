/** Pairs requests with their replies by id, over any transport. */
export function trackReplies<Reply>(timeLimitMs: number) {
  const pending = new Map<unknown, (reply?: Reply) => void>();
  let lastId = 0;
  let isClosed = false;

  return {
    /** Resolves with undefined if no reply comes in time, or if the transport ends first. */
    async ask(send: (id: number) => void, limitMs = timeLimitMs): Promise<Reply | undefined> {
      if (isClosed) return undefined;
      const id = ++lastId;
      const timer = limitMs < Infinity ? setTimeout(() => pending.get(id)?.(), limitMs) : undefined;
      return new Promise<Reply | undefined>((resolve) => {
        pending.set(id, resolve);
        send(id);
      }).finally(() => {
        clearTimeout(timer);
        pending.delete(id);
      });
    },
    hear: (id: unknown, reply: Reply): void => pending.get(id)?.(reply),
    close() {
      isClosed = true;
      pending.forEach((settle) => settle());
    },
  };
}

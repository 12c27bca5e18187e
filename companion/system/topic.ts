/** An event and its listeners, which are called in the order in which they subscribed. */
export function createTopic<News = void>() {
  const listeners: ((news: News) => unknown)[] = [];
  return {
    subscribe(listener: (news: News) => unknown): void {
      listeners.push(listener);
    },
    publish: (news: News): void => listeners.forEach((listener) => listener(news)),
  };
}

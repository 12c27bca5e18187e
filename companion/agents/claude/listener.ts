/** The name under which the mod of a session waits for orders. */
export const listenerOf = ({ conversation }: { conversation: string }): string => `claude/${conversation}`;

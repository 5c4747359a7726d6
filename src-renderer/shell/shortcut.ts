export const shortcut = (key: string): string => (navigator.platform.startsWith("Mac") ? `⌘${key}` : `Ctrl+${key}`);

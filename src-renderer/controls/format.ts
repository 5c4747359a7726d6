export function formatBytes(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

export function formatDuration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

export const formatCount = (count: number, noun: string): string =>
  `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

export const formatJson = (value: unknown): string => JSON.stringify(value, null, 2) ?? "";

export const baseName = (path: string): string => path.split("/").findLast(Boolean) ?? path;

const timeFormat = { dateStyle: "medium", timeStyle: "short" } as const;
export const formatTime = (time: number): string => new Date(time).toLocaleString([], timeFormat);

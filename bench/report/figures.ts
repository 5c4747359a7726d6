/** Wilson's 95% interval. */
export function wilson(count: number, total: number): [number, number] {
  const z = 1.96;
  const centre = count + z ** 2 / 2;
  const radius = z * Math.sqrt((count * (total - count)) / total + z ** 2 / 4);
  return [Math.max(0, centre - radius) / (total + z ** 2), (centre + radius) / (total + z ** 2)];
}

export function proportion(count: number, total: number): string {
  const [share, low, high] = [count / total, ...wilson(count, total)].map((value) => Math.round(100 * value));
  return `${count}/${total} ${share}% (${low}-${high})`;
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function median(values: number[]): number {
  return quantile(values, 0.5);
}

/** The median, with the quartiles. */
export function spread(values: number[], digits = 1): string {
  if (values.length === 0) return "-";
  const [low, middle, high] = [0.25, 0.5, 0.75].map((share) => quantile(values, share).toFixed(digits));
  return `${middle} (${low}-${high})`;
}

function quantile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * share;
  const [below = Number.NaN, above = below] = sorted.slice(Math.floor(place));
  return below + (above - below) * (place % 1);
}

/** As Markdown, ready for the docs. */
export function printTable(header: string[], rows: (string | number)[][]): void {
  const widths = header.map((title, at) => Math.max(title.length, ...rows.map((row) => `${row[at]}`.length)));
  const lines = [header, widths.map((width) => "-".repeat(width)), ...rows].map(
    (row) => `| ${row.map((cell, at) => `${cell}`.padEnd(widths[at] ?? 0)).join(" | ")} |`,
  );
  console.log(`\n${lines.join("\n")}\n`);
}

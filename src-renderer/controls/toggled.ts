export function toggled(list: string[], entry: string, isIncluded: boolean): string[] {
  const others = list.filter((other) => other !== entry);
  return isIncluded ? [...others, entry] : others;
}

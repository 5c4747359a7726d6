/** Cuts Markdown before each unindented line that follows a blank one, outside code fences. The parts join to the whole. */
export function splitBlocks(markdown: string): string[] {
  const blocks: string[] = [];
  let start = 0;
  let openFence = "";
  for (const { 0: match, 1: fence, index } of markdown.matchAll(/^ {0,3}(`{3,}|~{3,})|\n\n(?=\S)/gm)) {
    if (fence) {
      if (!openFence) openFence = fence;
      else if (fence.startsWith(openFence)) openFence = "";
    } else if (!openFence) {
      blocks.push(markdown.slice(start, index + match.length));
      start = index + match.length;
    }
  }
  return [...blocks, markdown.slice(start)];
}

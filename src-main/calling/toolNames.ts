import { createHash } from "node:crypto";

type Named = { name: string; server?: string | null };

const maxLength = 64;

/**
 * The names that the model sees: a tool's own wherever that is safe and distinct, else with its server or a hash.
 * They do not depend on the order of the tools.
 */
export function nameTools<Tool extends Named>(tools: Tool[]): Map<string, Tool> {
  const safe = (text: string): string => text.replace(/[^\w-]+/g, "_").slice(0, maxLength);
  const hash = (tool: Tool): string =>
    createHash("sha256").update(`${tool.server}\0${tool.name}`).digest("hex").slice(0, 6);
  const spellings: ((tool: Tool) => string | undefined)[] = [
    (tool) => (!tool.server && safe(tool.name) === tool.name ? tool.name : undefined),
    (tool) => (safe(tool.name) === tool.name ? tool.name : undefined),
    (tool) => (/^[\w.-]+$/.test(tool.name) ? safe(tool.name) : undefined),
    (tool) => (tool.server && /\w/.test(tool.name) ? safe(`${tool.server}_${tool.name}`) : undefined),
    (tool) => `${/\w/.test(tool.name) ? safe(tool.name).slice(0, maxLength - 7) : "tool"}_${hash(tool)}`,
  ];
  const names = new Map<Tool, string>();
  for (const spell of spellings) {
    const taken = new Set(names.values());
    const claims = Map.groupBy(
      tools.filter((tool) => !names.has(tool)),
      spell,
    );
    for (const [name, [tool, rival]] of claims) {
      if (name && tool && !taken.has(name) && (!rival || spell === spellings.at(-1))) names.set(tool, name);
    }
  }
  return new Map(tools.flatMap((tool) => (names.has(tool) ? [[names.get(tool) as string, tool]] : [])));
}

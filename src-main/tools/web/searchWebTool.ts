import { z } from "zod";
import type { Plan, Tool, ToolResult } from "../../agent/tool.ts";
import { textParameters } from "../general/textParameters.ts";
import { download } from "./download.ts";
import type { SearchEngine } from "./searchEngines.ts";

const maxResults = 6;
const hitSchema = z.object({
  url: z.url({ protocol: /^https?$/ }),
  title: z.string(),
  content: z.string().nullish(),
  description: z.string().nullish(),
});

export function searchWebTool(engine: SearchEngine): Tool {
  async function search(url: URL, signal: AbortSignal): Promise<ToolResult> {
    const { status, bytes } = await download(url, signal, { accept: "application/json", ...(await engine.headers()) });
    if (status >= 300) throw new Error(`${url.host} answered ${status}. ${engine.remedy}`);
    let found: unknown[];
    try {
      found = engine.results.parse(JSON.parse(new TextDecoder().decode(bytes)));
    } catch {
      throw new Error(`${url.host} did not answer with search results. ${engine.remedy}`);
    }
    const hits = found.flatMap((hit) => hitSchema.safeParse(hit).data ?? []).slice(0, maxResults);
    const entries = hits.map((hit) => `${hit.title}\n${hit.url}\n${hit.content ?? hit.description ?? ""}`.trim());
    return {
      text: entries.join("\n\n") || "The search found nothing.",
      display: hits.map((hit) => ({ type: "link", uri: hit.url, title: hit.title })),
    };
  }

  return {
    name: "search_web",
    server: null,
    description: "Search the web for news, facts and other current information online.",
    parameters: textParameters({ query: "The words to search for" }),
    plan: async (input): Promise<Plan> => {
      const query = String(input.query).trim();
      if (!query) throw new Error("The query is empty. Give the words to search for.");
      const url = new URL(engine.url);
      url.searchParams.set("q", query);
      return {
        arguments: { query },
        effect: "send",
        preview: { title: `Search the web through ${url.host}`, detail: query },
        fingerprint: url.href,
        run: ({ signal }) => search(url, signal),
      };
    },
  };
}

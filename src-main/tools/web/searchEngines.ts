import { z } from "zod";

export type SearchEngine = {
  /** The query is added as `q`. */
  url: string;
  headers(): Promise<Record<string, string>>;
  /** Finds the list of results in the reply. */
  results: z.ZodType<unknown[]>;
  /** What to check when a search fails. */
  remedy: string;
};

const listSchema = z.object({ results: z.array(z.unknown()) }).transform(({ results }) => results);

export function searxng(address: string): SearchEngine {
  const url = new URL(address);
  url.pathname = url.pathname.replace(/(\/search)?\/?$/, "/search");
  url.searchParams.set("format", "json");
  return {
    url: url.href,
    headers: async () => ({}),
    results: listSchema,
    remedy: "Check the SearXNG address in Settings, and that the server has json among its search formats.",
  };
}

export function brave(readKey: () => Promise<string>): SearchEngine {
  return {
    url: "https://api.search.brave.com/res/v1/web/search?text_decorations=false",
    headers: async () => ({ "x-subscription-token": await readKey() }),
    results: z.object({ web: listSchema.optional() }).transform(({ web }) => web ?? []),
    remedy: "Check the Brave Search key in Settings, and its quota.",
  };
}

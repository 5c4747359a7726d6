import { z } from "zod";

/** Who answers `search_web`. With "none" the tool does not exist. A key is kept with the secrets, never here. */
export const searchProviderSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("none") }),
  z.object({
    type: z.literal("searxng"),
    url: z.url({ protocol: /^https?$/, error: "The SearXNG address must start with http:// or https://." }),
  }),
  z.object({ type: z.literal("brave") }),
]);
export type SearchProvider = z.infer<typeof searchProviderSchema>;

import type { Tool } from "../agent/tool.ts";
import type { Secrets } from "../platform/secrets.ts";
import type { Settings } from "../platform/settings.ts";
import type { Handlers } from "../protocol/commands.ts";
import { type SearchProvider, searchProviderSchema } from "../protocol/web.ts";
import { fetchPageTool } from "../tools/web/fetchPageTool.ts";
import { brave, searxng } from "../tools/web/searchEngines.ts";
import { searchWebTool } from "../tools/web/searchWebTool.ts";

export type Web = { tools(): Tool[]; handlers: Handlers<"web.searchProvider" | "web.setSearchProvider"> };

const providerSetting = "web.searchProvider";
const keySecret = "web.braveKey";

/** The web tools, and the choice of a search provider. Nothing here contacts the network before a call is approved. */
export function openWeb({ settings, secrets }: { settings: Settings; secrets: Secrets }): Web {
  const fetchPage = fetchPageTool();

  function chosenProvider(): SearchProvider {
    return searchProviderSchema.catch({ type: "none" }).parse(settings.get(providerSetting));
  }

  async function readKey(): Promise<string> {
    const key = await secrets.get(keySecret);
    if (!key) throw new Error("Brave Search needs an API key. Enter it in Settings.");
    return key;
  }

  return {
    tools: () => {
      const provider = chosenProvider();
      if (provider.type === "none") return [fetchPage];
      return [fetchPage, searchWebTool(provider.type === "brave" ? brave(readKey) : searxng(provider.url))];
    },
    handlers: {
      "web.searchProvider": chosenProvider,
      "web.setSearchProvider": async ({ provider, apiKey }) => {
        if (provider.type === "brave") {
          const key = apiKey?.trim() || (await readKey());
          // A key that is no valid header would be quoted in the error of every search.
          if (/[^!-~]/.test(key)) throw new Error("The key holds spaces or unusual characters. Copy it again.");
          await secrets.set(keySecret, key);
        } else if (chosenProvider().type === "brave") {
          await secrets.delete(keySecret);
        }
        settings.set(providerSetting, provider);
      },
    },
  };
}

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { createRanker } from "../../src-main/calling/createRanker.ts";
import { selectTools } from "../../src-main/calling/selectTools.ts";
import { embeddingModel, pinnedPath } from "../../src-main/models/library/catalogue.ts";
import { openEmbedder } from "../../src-main/models/local/openEmbedder.ts";
import { openLocalModel } from "../../src-main/models/local/openLocalModel.ts";
import { need, type Options } from "../options.ts";
import { readJson } from "../readJson.ts";
import { median, printTable, proportion } from "../report/figures.ts";
import { sample } from "../sample.ts";
import { loadToolRequests, type ToolRequest } from "./loadToolRequests.ts";

/** Whether a right tool is in view.  `embedder: false` leaves lexical search alone. */
export async function evaluateSelection(
  options: Options & { embedder?: string | false },
  folder: string,
): Promise<void> {
  const path = options.embedder ?? pinnedPath(embeddingModel);
  const embedder = path ? openEmbedder({ path, dataFolder: folder }) : undefined;
  const model = openLocalModel({ path: need(options, "model"), stateFolder: join(folder, "prompt-cache") });
  const ranker = createRanker(model, embedder?.embed);
  const requests = [
    ...sample(loadToolRequests(options), options),
    ...sample(loadMetaTool(need(options, "data")), { cases: 400, ...options }),
  ];
  const results = [];
  try {
    for (const { tools, ...request } of requests) {
      const names = (await selectTools(request.prompt, tools, ranker)).map(({ name }) => name);
      const found = tools.some(({ name, ownName }) => names.includes(name) && request.right.includes(ownName));
      results.push({ ...request, connected: tools.length, names, found });
      if (options.verbose && !found) console.log(`${request.id} | ${request.prompt} | ${request.right} | ${names}`);
    }
  } finally {
    embedder?.close();
    await model.unload();
  }
  writeFileSync(join(folder, "results.jsonl"), results.map((result) => `${JSON.stringify(result)}\n`).join(""));
  printTable(
    ["Requests", "Tools connected", "A right one in view", "Median in view", "Most in view"],
    [...Map.groupBy(results, ({ category }) => category)].map(([category, group]) => {
      const sizes = group.map(({ names }) => names.length);
      const share = proportion(group.filter(({ found }) => found).length, group.length);
      return [category, group[0]?.connected ?? 0, share, median(sizes), Math.max(...sizes)];
    }),
  );
}

function loadMetaTool(data: string): ToolRequest[] {
  const descriptions = readJson<Record<string, string>>(join(data, "metatool", "tools.json"));
  const parameters = { type: "object", properties: {} };
  const tools = Object.entries(descriptions).map(([name, description]) => ({
    name,
    ownName: name,
    description,
    parameters,
  }));
  return parse(readFileSync(join(data, "metatool", "queries.csv")), { from: 2 }).map(
    ([prompt = "", tool = ""], index) => ({
      id: `metatool-${index + 1}`,
      category: "MetaTool",
      prompt,
      right: [tool],
      tools,
    }),
  );
}

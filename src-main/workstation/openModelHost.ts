import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Embed, Model } from "../agent/model.ts";
import { embeddingModel, pinnedPath } from "../models/library/catalogue.ts";
import { checkModelFile } from "../models/library/checkModelFile.ts";
import { describeLibrary } from "../models/library/describeLibrary.ts";
import { openDownloads } from "../models/library/openDownloads.ts";
import { openEmbedder } from "../models/local/openEmbedder.ts";
import { probeGpu } from "../models/local/probeGpu.ts";
import { clearStates, forgetConversation, stateBytes } from "../models/local/stateFolder.ts";
import type { Secrets } from "../platform/secrets.ts";
import type { Settings } from "../platform/settings.ts";
import type { CommandName, Handlers } from "../protocol/commands.ts";
import type { Emit } from "../protocol/events.ts";
import { type Download, type ModelChoice, type ModelStatus, modelChoiceSchema } from "../protocol/models.ts";
import { type ChosenModel, openChosenModel } from "./openChosenModel.ts";

export type ModelHost = {
  /** Throws a clear error when no model is chosen. */
  current(): Model;
  /** Defined once the embedding model is in the cache, which can be after the host was opened. */
  readonly embed: Embed | undefined;
  status(): ModelStatus;
  downloads(): Download[];
  forgetConversation(id: string): Promise<void>;
  handlers: Handlers<Extract<CommandName, `models.${string}`>>;
  close(): Promise<void>;
};

type Options = {
  settings: Settings;
  secrets: Secrets;
  dataFolder: string;
  emit: Emit;
  /** For this run only, as is `apiKey`: neither is stored. */
  choice?: ModelChoice;
  apiKey?: string;
  /** Called after `models.choose`, once the new model is the current one. */
  onChosen?(): void;
};

const choiceKey = "models.choice";
const noModel: ModelStatus = { choice: null, name: "No model", onThisMachine: true, load: { state: "idle" } };
const servingPort = 8081;

/** Owns the chosen model and the embedding model, and implements the `models.*` commands. */
export function openModelHost(options: Options): ModelHost {
  const { settings, secrets, emit } = options;
  const stateFolder = join(options.dataFolder, "prompt-cache");
  const opened: ChosenModel[] = [];
  let embedder: ReturnType<typeof openEmbedder> | undefined;
  let gpu: ReturnType<typeof probeGpu> | undefined;
  let server: { url: string; key: string; close(): unknown } | undefined;

  const announce = (): void => emit({ type: "model.changed", model: host.status() });
  // A key is kept under its URL, so that it can never be sent to another endpoint.
  const keyName = (url: string): string => `endpoint:${url}`;

  function open(choice: ModelChoice, isForThisRun: boolean): ChosenModel {
    const apiKey = async (url: string): Promise<string | undefined> =>
      isForThisRun ? options.apiKey : secrets.get(keyName(url));
    return openChosenModel({ choice, settings, stateFolder, apiKey, checksItself: !isForThisRun, onChange: announce });
  }

  function chosen(): ChosenModel {
    const latest = opened.at(-1);
    if (!latest) throw new Error("No model is chosen yet. Choose or download one in the window, or pass --model.");
    return latest;
  }

  async function choose(wanted: ModelChoice, apiKey?: string): Promise<void> {
    const choice = wanted.type === "local" ? { ...wanted, path: resolve(wanted.path) } : wanted;
    if (choice.type === "local") await checkModelFile(choice.path);
    const next = open(choice, false);
    if (choice.type === "endpoint") await keepKey(choice.url, apiKey);
    settings.set(choiceKey, choice);
    const previous = opened.at(-1);
    opened.push(next);
    announce();
    await previous?.model.retire();
    options.onChosen?.();
    // Loading at once shows, in its status, a model that cannot run here before the user has written anything.
    if (choice.type === "local") next.model.contextSize().catch(() => {});
  }

  /** No key keeps the stored one; an empty key removes it. */
  async function keepKey(url: string, apiKey?: string): Promise<void> {
    const key = apiKey ?? ((url === suggestedUrl() && process.env.OPENAI_API_KEY) || undefined);
    if (key) await secrets.set(keyName(url), key);
    else if (key === "") await secrets.delete(keyName(url));
  }

  const downloads = openDownloads(
    (download) => emit({ type: "download.changed", download }),
    async (path) => {
      if (opened.length === 0) await choose({ type: "local", path });
    },
  );

  async function serve(on: boolean): Promise<void> {
    if (on && !server) {
      chosen();
      const { serveModels } = await import("./serveModels.ts");
      server = await serveModels(host, { port: servingPort, key: process.env.DESKHAND_API_KEY, anyName: true });
    } else if (!on) {
      await server?.close();
      server = undefined;
    }
  }

  const host: ModelHost = {
    current: () => chosen().model,
    get embed(): Embed | undefined {
      const path = pinnedPath(embeddingModel);
      if (!embedder && existsSync(path)) embedder = openEmbedder({ path, dataFolder: options.dataFolder });
      return embedder?.embed;
    },
    status: () => ({
      ...(opened.at(-1)?.status() ?? noModel),
      serving: server && { url: server.url, key: server.key },
    }),
    downloads: downloads.list,
    async forgetConversation(id: string): Promise<void> {
      await Promise.all(opened.map(({ forget }) => forget(id)));
      await forgetConversation(stateFolder, id);
    },
    handlers: {
      "models.library": async () => {
        gpu ??= probeGpu().catch(() => ({ gpu: null, vramBytes: 0 }));
        return {
          ...describeLibrary((await gpu).vramBytes),
          suggestedEndpoint: {
            url: suggestedUrl(),
            name: process.env.OPENAI_MODEL ?? "",
            hasKey: Boolean(process.env.OPENAI_API_KEY),
          },
          promptCacheBytes: await stateBytes(stateFolder),
        };
      },
      "models.choose": ({ choice, apiKey }) => choose(choice, apiKey),
      "models.download": ({ uri }) => downloads.start(uri),
      "models.cancelDownload": ({ uri }) => downloads.cancel(uri),
      "models.check": () => chosen().check(),
      "models.serve": ({ on }) => serve(on).then(announce),
      "models.clearCache": () => clearStates(stateFolder),
    },
    async close(): Promise<void> {
      await Promise.all([downloads.close(), serve(false)]);
      embedder?.close();
      await Promise.all(opened.map(({ model }) => model.close()));
    },
  };

  const first = options.choice ?? modelChoiceSchema.safeParse(settings.get(choiceKey)).data;
  if (first) opened.push(open(first, first === options.choice));
  return host;
}

/** The endpoint that the environment's key belongs to. It only pre-fills the form. */
function suggestedUrl(): string {
  return process.env.OPENAI_BASE_URL || (process.env.OPENAI_API_KEY ? "https://api.openai.com/v1" : "");
}

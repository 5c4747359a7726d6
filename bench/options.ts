import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { cacheFolder } from "../src-main/platform/folders.ts";
import type { Side } from "./cases.ts";

export type Options = {
  model?: string;
  data?: string;
  tasks: string;
  requests: string;
  side: Side | "both";
  llamaServer?: string;
  peerTemplate?: string;
  threads?: number;
  cases?: number;
  seed: number;
  half?: "dev" | "test";
  match?: string;
  results: string;
  verbose?: boolean;
};

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Expected a positive whole number.");
  return Number(text);
}

export function existingPath(path: string): string {
  if (!existsSync(path)) throw new InvalidArgumentError("There is no such file or folder.");
  return resolve(path);
}

/** The options that `npm run eval` and `npm run bench` share. */
export function commandWithOptions(name: string): Command {
  const everyday = (file: string): string => join(import.meta.dirname, "everyday", file);
  const model = new Option("--model <gguf>", "the model file of both sides").argParser(existingPath);
  return new Command(name)
    .addOption(model.env("DESKHAND_TEST_MODEL"))
    .option("--data <dir>", "the folder that holds bfcl/, mcp-catalogue/ and metatool/", existingPath)
    .option("--tasks <file>", "everyday tasks", existingPath, everyday("dev.json"))
    .option("--requests <file>", "requests for real MCP tools", existingPath, everyday("selection.json"))
    .addOption(new Option("--side <side>").choices(["deskhand", "peer", "both"]).default("both"))
    .option("--llama-server <path>", "the peer's program, with llama-bench beside it", existingPath)
    .option("--peer-template <file>", "a chat template for the peer, if the model's has no tools", existingPath)
    .option("--threads <n>", "the peer's threads, if not as many as Deskhand uses", positiveInteger)
    .option("--cases <n>", "how many cases to sample, or how often to repeat", positiveInteger)
    .option("--seed <n>", "seeds the sample", positiveInteger, 1)
    .addOption(new Option("--half <half>", "sample from one of two disjoint halves").choices(["dev", "test"]))
    .option("--match <regexp>", "of the sample, only cases whose id or category matches")
    .option("--results <dir>", "where replies and logs are kept", (path) => resolve(path), join(cacheFolder(), "bench"))
    .option("--verbose", "print a line for each failed case");
}

export function need(options: Options, key: "model" | "data" | "llamaServer"): string {
  const value = options[key];
  if (!value) throw new Error(key === "llamaServer" ? "Give --llama-server, or --side deskhand." : `Give --${key}.`);
  return value;
}

export async function peerThreads({ threads }: Options): Promise<number> {
  if (threads) return threads;
  const { loadLlama } = await import("../src-main/models/local/loadLlama.ts");
  const llama = await loadLlama({ gpu: false });
  const { maxThreads } = llama;
  await llama.dispose();
  return maxThreads;
}

export function sidesOf({ side }: Options): Side[] {
  return side === "both" ? ["deskhand", "peer"] : [side];
}

/** A new folder for one run's replies and logs. */
export function createRunFolder(options: Options, name: string): string {
  const folder = join(options.results, `${new Date().toISOString().replaceAll(":", "")}-${name}`);
  mkdirSync(folder, { recursive: true });
  return folder;
}

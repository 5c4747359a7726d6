import { type Command, InvalidArgumentError } from "commander";
import { isLoopback } from "../platform/isLoopback.ts";
import { UsageError } from "./usageError.ts";

type ServeOptions = {
  port: number;
  host: string;
  key: boolean;
  model?: string;
  endpoint?: string;
  contextSize?: number;
};

export function addServeCommand(program: Command): void {
  program
    .command("serve")
    .description("be the model of other programs, through OpenAI's and Ollama's chat APIs")
    .option("--model <model>", "a GGUF path or an hf: name; any requested model name then means this model")
    .option("--port <number>", "0 picks a free one", wholeNumber(0, 65535), 8081)
    .option("--host <address>", "the address to listen on; any but loopback opens it to the network", "127.0.0.1")
    .option("--no-key", "ask for no key, on loopback only; otherwise it is DESKHAND_API_KEY, or generated")
    .option("--endpoint <url>", "answer with --model on this OpenAI-compatible server; key from OPENAI_API_KEY")
    .option("--context-size <tokens>", "a local model's context length", wholeNumber(1024, 2 ** 24))
    .action(serve);
}

async function serve(options: ServeOptions): Promise<void> {
  const { port, host, endpoint } = options;
  if (!options.key && !isLoopback(host)) throw new UsageError("--no-key works only on loopback.");
  if (endpoint && !options.model) throw new UsageError("--endpoint needs --model, the name of a model on that server.");
  const { chooseModelForRun } = await import("../workstation/resolveRunOptions.ts");
  const { openWorkstation } = await import("../workstation/openWorkstation.ts");
  const { serveModels } = await import("../workstation/serveModels.ts");
  const modelChoice = await chooseModelForRun(options);
  const workstation = openWorkstation({ modelChoice, apiKey: endpoint && process.env.OPENAI_API_KEY, servers: [] });
  // The listeners stay, since a launcher such as npm passes on the same Ctrl-C that the terminal sent.
  const stopped = new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve).on("SIGHUP", resolve));
  let server: Awaited<ReturnType<typeof serveModels>> | undefined;
  try {
    const model = workstation.models.current();
    const key = options.key ? process.env.DESKHAND_API_KEY : null;
    server = await serveModels(workstation.models, { port, host, key, anyName: options.model !== undefined });
    console.log(`Serving ${model.name} at ${server.url}`);
    if (server.key && server.key !== key) console.log(`Key: ${server.key}`);
    if (!isLoopback(host)) console.error("This is open to the network, and its traffic is not encrypted.");
    if (!model.onThisMachine) console.error("The model is not on this machine: every request is sent on to it.");
    // The embedding model loads now too, so that the first request with many tools does not wait for it.
    workstation.models.embed?.(".", []).catch(() => {});
    // A model that cannot be loaded ends the command now, instead of failing each request.
    await Promise.race([stopped, model.contextSize().then(() => stopped)]);
  } finally {
    await server?.close();
    await workstation.close();
  }
}

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

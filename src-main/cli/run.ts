import { type Command, InvalidArgumentError } from "commander";
import type { Grant } from "../protocol/permissions.ts";

export type RunOptions = {
  model?: string;
  endpoint?: string;
  contextSize?: number;
  thinking?: boolean;
  mcpConfig?: string;
  toolChoice: string;
  continue?: string;
  json?: boolean;
  /** In the order given. */
  grants: Grant[];
};

export function addRunCommand(program: Command): void {
  const grants: Grant[] = [];
  const granting = (writable: boolean) => (path: string) => grants.push({ path, writable });
  program
    .command("run")
    .description("run one turn in the terminal or, without a prompt, a chat")
    .argument("[prompt]", "what to do")
    .option("--model <model>", "a GGUF path, an hf: name or, with --endpoint, that server's model name")
    .option("--endpoint <url>", "an OpenAI-compatible base URL, ending in /v1; key from OPENAI_API_KEY", parseEndpoint)
    .option("--folder <dir>", "grant a folder for this run; repeatable", granting(true))
    .option("--read-only-folder <dir>", "grant a folder for reading only; repeatable", granting(false))
    .option("--mcp-config <file>", "start the servers of this mcpServers file, in place of the stored ones")
    .option("--tool-choice <choice>", "auto, required, none or a tool's name, for the turn's first step", "auto")
    .option("--continue <conversation>", "add the turn to a stored conversation")
    .option("--thinking", "let a model that can think do so first")
    .option("--context-size <tokens>", "a local model's context length", parseContextSize)
    .option("--json", "events as JSON lines on standard output, answers as JSON lines on standard input")
    .action(async (prompt: string | undefined, options: RunOptions) => {
      await (await import("./runSession.ts")).runSession(prompt, { ...options, grants });
    });
}

function parseEndpoint(url: string): string {
  if (/^https?:$/.test(URL.parse(url)?.protocol ?? "")) return url;
  throw new InvalidArgumentError("It must start with http:// or https://.");
}

function parseContextSize(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1024) return Number(text);
  throw new InvalidArgumentError("It must be a whole number, 1024 or more.");
}

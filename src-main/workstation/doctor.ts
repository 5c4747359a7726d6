import { existsSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import manifest from "../../package.json" with { type: "json" };
import type { McpHost } from "../mcp/openMcpHost.ts";
import { embeddingModel, pinnedPath, recommendedModels } from "../models/library/catalogue.ts";
import { checkModelFile } from "../models/library/checkModelFile.ts";
import { modelNameOf } from "../models/library/findModelsOnDisk.ts";
import { fitsInMemory, usableMemory } from "../models/library/fitsInMemory.ts";
import { formatBytes } from "../models/library/formatBytes.ts";
import { findDefaultModel } from "../models/library/resolveModel.ts";
import { probeGpu } from "../models/local/probeGpu.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Finding, ModelStatus } from "../protocol/models.ts";
import type { ServerEnvironment, ServerStatus } from "../protocol/servers.ts";
import type { ModelHost } from "./openModelHost.ts";

type Verdict = Omit<Finding, "subject">;

/** What works on this machine, and how to mend what does not. It loads no model and sends nothing to an endpoint. */
export async function diagnose({ models, mcp }: { models: ModelHost; mcp: McpHost }): Promise<Finding[]> {
  const [gpu, environment] = await Promise.all([
    probeGpu().catch(messageOf),
    mcp.handlers["servers.environment"]({}),
    mcp.settled(),
  ]);
  const verdicts: [string, Verdict][] = [
    ["Runtime", judgeRuntime()],
    ["GPU", judgeGpu(gpu)],
    ["Model", await judgeModel(models.status(), typeof gpu === "string" ? 0 : gpu.vramBytes)],
    ["Embedding model", judgeEmbedder()],
    ["Confinement", judgeConfinement(environment)],
    ["Keyring", judgeKeyring(environment)],
    ...mcp.statuses().map((server): [string, Verdict] => [`Server ${server.config.name}`, judgeServer(server)]),
  ];
  return verdicts.map(([subject, verdict]) => ({ subject, ...verdict }));
}

function judgeRuntime(): Verdict {
  const { electron, node } = process.versions;
  const machine = `${process.platform} ${process.arch}, ${availableParallelism()} cores, ${formatBytes(usableMemory())}`;
  const detail = `Deskhand ${manifest.version} on Electron ${electron}, Node ${node}; ${machine}.`;
  const wanted = manifest.dependencies.electron;
  if (electron === wanted) return { state: "ok", detail };
  return {
    state: "warning",
    detail: `${detail} This is a stand-in for Electron ${wanted}, and lacks its security fixes.`,
    remedy: "Install Deskhand again on a network that reaches github.com.",
  };
}

function judgeGpu(probe: Awaited<ReturnType<typeof probeGpu>> | string): Verdict {
  if (typeof probe === "string") {
    return { state: "broken", detail: `llama.cpp does not start: ${probe}`, remedy: "Install Deskhand again." };
  }
  if (probe.gpu) return { state: "ok", detail: `${probe.gpu}, with ${formatBytes(probe.vramBytes)}.` };
  const remedy = process.platform === "linux" ? "If this machine has a GPU, install its Vulkan driver." : undefined;
  return { state: "ok", detail: "None found; models run on the CPU.", remedy };
}

async function judgeModel({ choice, load, check, onThisMachine }: ModelStatus, vramBytes: number): Promise<Verdict> {
  if (choice?.type === "endpoint") {
    const place = onThisMachine ? "on this machine" : "not on this machine";
    return { state: "ok", detail: `${choice.name} at ${choice.url}, ${place}. It was not contacted.` };
  }
  const remedy = `Choose a model in the window, or run: deskhand run --model ${recommendedModels[0].uri}`;
  const path = choice?.path ?? findDefaultModel();
  if (!path) return { state: "broken", detail: "There is no model yet.", remedy };
  const problem = load.state === "failed" ? load.reason : await checkModelFile(path).catch(messageOf);
  if (problem) return { state: "broken", detail: problem, remedy };
  const { size } = statSync(path);
  const result = check
    ? ` Check: ${check.passed} of ${check.total} right, ${check.tokensPerSecond} tokens a second.`
    : "";
  const detail = `${modelNameOf(path)}, ${formatBytes(size)}, at ${path}.${result}`;
  const advice = fitsInMemory(size, vramBytes) ? check?.advice : "It may not fit in memory. Choose a smaller model.";
  return { state: advice ? "warning" : "ok", detail, remedy: advice };
}

function judgeEmbedder(): Verdict {
  const path = pinnedPath(embeddingModel);
  if (existsSync(path)) return { state: "ok", detail: `${path}.` };
  return {
    state: "warning",
    detail: "Missing: among many MCP tools, the right ones are found only by their words.",
    remedy: "Run: deskhand doctor --fetch-embedder",
  };
}

function judgeConfinement({ confinementProblem: problem }: ServerEnvironment): Verdict {
  if (problem) return { state: "warning", detail: problem.cause, remedy: problem.remedy };
  return { state: "ok", detail: "Local MCP servers can be confined." };
}

function judgeKeyring({ secretsKeptIn }: ServerEnvironment): Verdict {
  if (secretsKeptIn === "keyring") return { state: "ok", detail: "Keys and tokens are kept in the system's keyring." };
  return {
    state: "warning",
    detail: "There is no keyring, so keys and tokens are kept in a file that only you can read.",
    remedy: "Install and unlock a keyring, such as GNOME Keyring or KWallet.",
  };
}

function judgeServer({ state, problem, tools, confinement, warnings }: ServerStatus): Verdict {
  if (state === "off") return { state: "ok", detail: "Switched off." };
  if (state === "ready") {
    const detail = [`Ready, ${confinement}; tools: ${tools.length}.`, ...warnings].join(" ");
    return { state: warnings.length > 0 ? "warning" : "ok", detail };
  }
  if (state === "needs-sign-in") {
    return { state: "warning", detail: "It needs a sign-in.", remedy: "Sign in from the server's page in the window." };
  }
  return {
    state: state === "failed" ? "broken" : "warning",
    detail: problem?.cause ?? `Still ${state}.`,
    remedy: problem?.remedy,
  };
}

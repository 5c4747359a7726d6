import { basename } from "node:path";
import { ErrorCode, LATEST_PROTOCOL_VERSION, McpError } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../../protocol/errors.ts";
import type { Problem, ServerConfig } from "../../protocol/servers.ts";
import { ServerProblem } from "../ServerProblem.ts";
import { answerSeconds } from "./limits.ts";

/** `ending` says how a local server's process ended, if it has; `output` is what it printed last. */
export function explainFailure(
  error: unknown,
  config: ServerConfig,
  ending: string | undefined,
  output: string[],
): Problem {
  if (error instanceof ServerProblem) return error.problem;
  const message = messageOf(error);
  const code = Object(error).code;
  const revisions = `${message} ${JSON.stringify(Object(error).data)}`.match(/\b20\d\d-\d\d-\d\d\b/g) ?? [];
  const newer = /version/i.test(message) && revisions.find((revision) => revision > LATEST_PROTOCOL_VERSION);
  if (newer || code === ErrorCode.MethodNotFound) {
    return {
      cause: `The server ${newer ? `speaks only a newer revision of MCP (${newer})` : "does not know how to initialize, so it may speak only a newer revision of MCP"}. Deskhand speaks revisions up to ${LATEST_PROTOCOL_VERSION}.`,
      remedy: "Use an earlier version of the server, or a newer Deskhand.",
    };
  }
  const timedOut = error instanceof McpError && code === ErrorCode.RequestTimeout;
  const silent = `The server did not answer within ${answerSeconds} seconds.`;
  if (config.transport.type !== "stdio") {
    const reason = Object(error).cause ? messageOf(Object(error).cause) : message;
    if (code === 401 || code === 403) {
      return { cause: `The server refused the credentials (HTTP ${code}).`, remedy: "Check the token in its headers." };
    }
    return {
      cause: timedOut
        ? silent
        : `The connection failed${code >= 400 ? ` (HTTP ${code})` : ""}: ${reason.slice(0, 300)}`,
      remedy: "Check the URL, and that the server is running and can be reached from this machine.",
    };
  }
  const said =
    output.findLast(
      (line) => /error|exception|fatal|denied|missing|required/i.test(line) && !/^\s+(at|throw) /.test(line),
    ) ?? output.at(-1);
  const what = timedOut
    ? silent
    : ending
      ? `The server ended with ${ending}.`
      : `The server failed: ${message.slice(0, 300)}`;
  return {
    cause: said ? `${what} It said: ${said.trim().slice(0, 300)}` : what,
    remedy:
      confinementHint(config, output.join("\n")) ??
      (timedOut
        ? "Check that the command starts an MCP server on standard input and output, and that it is not waiting for an answer."
        : "Check its command, arguments and variables. The log has the details."),
  };
}

/** Says which switch would help, when a confined server's words point at its confinement. */
export function confinementHint({ access, transport }: ServerConfig, words: string): string | undefined {
  if (!access.confined || transport.type !== "stdio") return undefined;
  if (/^(docker|podman)$/.test(basename(transport.command))) {
    return "A confined server cannot start containers. Choose to run it unconfined: the container then sets its limits.";
  }
  if (
    !access.network &&
    /EAI_AGAIN|ENOTFOUND|ENETUNREACH|ECONNREFUSED|fetch failed|name resolution|network is unreachable|ERR_INTERNET/i.test(
      words,
    )
  ) {
    return "This server has no network access. The user can allow it in the server's settings.";
  }
  if (/EROFS|read-only file system/i.test(words)) {
    return "This server cannot write there. The user can grant it the folder, with writing, in the server's settings.";
  }
  if (/ENOENT|EACCES|no such file|cannot find (module|package)|not accessible|are accessible/i.test(words)) {
    return "This server sees only the folders that are granted to it. The user can add one in the server's settings.";
  }
  return undefined;
}

import { stripVTControlCharacters } from "node:util";
import type { RunContext, ToolResult } from "../agent/tool.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Arguments } from "../protocol/items.ts";
import type { Grant } from "../protocol/permissions.ts";
import type { Problem, ServerConfig, ServerStatus } from "../protocol/servers.ts";
import { readConfigSecrets, restoreSecrets } from "./config/configSecrets.ts";
import type { ServerStore } from "./config/openServerStore.ts";
import type { Connection } from "./connection/connect.ts";
import type { Offers } from "./connection/listOffers.ts";
import type { SignIn } from "./connection/openSignIn.ts";
import type { StartSetting } from "./connection/startServer.ts";
import { ServerProblem } from "./ServerProblem.ts";

export type Supervision = Pick<
  StartSetting,
  "home" | "dataFolder" | "fromTerminal" | "loginPath" | "redactor" | "ask"
> & {
  id: string;
  store: ServerStore;
  /** With its secrets hidden. */
  config(): ServerConfig;
  folders(): Grant[];
  openUrl(url: string): unknown;
  onChange(): void;
};

export type Condition = Pick<ServerStatus, "state" | "problem" | "warnings"> & Offers;

export type Supervised = {
  condition(): Condition;
  log(): string[];
  /** Ends what runs, and starts again if the server is enabled. */
  restart(): void;
  /** Restarts a server whose folders have changed since it started. */
  followFolders(): void;
  /** Resolves once the server has started or failed. */
  settled(): Promise<void>;
  signIn(): Promise<void>;
  relistTools(): Promise<void>;
  /** Throws, with the cause, unless the server is ready. */
  connection(): Connection;
  call(tool: string, input: Arguments, context: RunContext): Promise<ToolResult>;
  stop(): Promise<void>;
};

const kinds = ["tools", "prompts", "resources"] as const;
const maxLogLines = 500;
const maxLogLineCharacters = 2000;
const maxRetries = 6;
/** A server that has run this long counts as healthy again. */
const healthyMilliseconds = 60_000;

/** One life of a server, from its start to its end. */
type Attempt = {
  abort: AbortController;
  folders: string;
  state: ServerStatus["state"];
  problem?: Problem;
  warnings: Record<string, string[]>;
  offers: Offers;
  connection?: Connection;
  signIn?: SignIn;
  /** Lists again; it resolves with a list that was asked for after the call. */
  relist?(kind: keyof Offers): Promise<void>;
  explain?(words: string): string | undefined;
  fail?(error: unknown): void;
};

/** Keeps one server running, in the background. */
export function superviseServer(supervision: Supervision): Supervised {
  const { id, store, redactor, onChange } = supervision;
  const lines: string[] = [];
  let current = newAttempt("off");
  /** Starts, and the ends of earlier lives, in order. */
  let work: Promise<unknown> = Promise.resolve();
  let retries = 0;
  let retryTimer: NodeJS.Timeout | undefined;

  function newAttempt(state: Attempt["state"]): Attempt {
    const folders = state === "off" ? "" : JSON.stringify(supervision.folders());
    return {
      abort: new AbortController(),
      folders,
      state,
      warnings: {},
      offers: { tools: [], prompts: [], resources: [] },
    };
  }

  function log(line: string): void {
    lines.push(redactor.text(stripVTControlCharacters(line)).slice(0, maxLogLineCharacters).toWellFormed());
    if (lines.length > maxLogLines) lines.shift();
  }

  function replaceAttempt(state: Attempt["state"]): Attempt {
    clearTimeout(retryTimer);
    current.abort.abort();
    current = newAttempt(state);
    return current;
  }

  function start(signInFirst?: SignIn): void {
    const attempt = replaceAttempt(supervision.config().enabled ? "starting" : "off");
    work = work.then(() => live(attempt, signInFirst));
    onChange();
  }

  async function live(attempt: Attempt, signInFirst: SignIn | undefined): Promise<void> {
    const { signal } = attempt.abort;
    if (signal.aborted) return;
    const hidden = supervision.config();
    const output: string[] = [];
    let ending: string | undefined;
    let readyAt: number | undefined;
    let explain = (error: unknown): Problem => ({ cause: messageOf(error), remedy: "Check the server's settings." });

    function fail(error: unknown): void {
      if (signal.aborted) return;
      const wantsSignIn = attempt.signIn?.isWanted();
      const problem = wantsSignIn && !(error instanceof ServerProblem) ? signInProblem : explain(error);
      Object.assign(attempt, {
        state: wantsSignIn ? "needs-sign-in" : "failed",
        problem: redactor.json(problem),
        connection: undefined,
      });
      log(problem.cause);
      attempt.abort.abort();
      if (readyAt !== undefined && Date.now() - readyAt > healthyMilliseconds) retries = 0;
      // A command that has never worked will not work the next time either; a host that is down may come back.
      const unreachable = hidden.transport.type !== "stdio" && error instanceof TypeError;
      const mayRecover = unreachable || ((readyAt !== undefined || retries > 0) && retries < maxRetries);
      if (wantsSignIn && supervision.fromTerminal && !signInFirst) start(attempt.signIn);
      else if (!wantsSignIn && mayRecover) {
        const seconds = 2 ** Math.min(retries++, maxRetries);
        log(`Starting again in ${seconds} s.`);
        retryTimer = setTimeout(start, seconds * 1000).unref();
      }
      onChange();
    }

    try {
      // Also for a server that is off: its secrets must not pass through any other tool either.
      const secrets = await readConfigSecrets(store, id, hidden);
      for (const secret of Object.values(secrets).flat()) redactor.add(secret);
      if (attempt.state === "off") return;
      const config = restoreSecrets(hidden, secrets);
      const { startServer, openSignIn, explainFailure, confinementHint } = await import("./connection/startServer.ts");
      explain = (error) => explainFailure(error, config, ending, output);
      attempt.explain = (words) => confinementHint(config, words);

      if (signInFirst) {
        Object.assign(attempt, { signIn: signInFirst, state: "needs-sign-in", problem: browserProblem });
        onChange();
        await signInFirst.run(supervision.openUrl, signal).catch((error: unknown) => {
          throw new ServerProblem(
            `The sign-in failed. ${messageOf(error)}`,
            "Sign in again, or put a token in the server's headers.",
          );
        });
        Object.assign(attempt, { state: "starting", problem: undefined });
      }
      if (config.transport.type !== "stdio") {
        const keeper: Parameters<typeof openSignIn>[1] = {
          read: () => store.readSecret(id, "sign-in"),
          write: (credentials) => store.writeSecret(id, "sign-in", credentials),
        };
        attempt.signIn = await openSignIn(config.transport, keeper, redactor);
      }

      const connection = await startServer(config, {
        ...supervision,
        folders: supervision.folders(),
        signIn: attempt.signIn,
        signal,
        log(line) {
          log(line);
          output.push(lines.at(-1) ?? "");
          if (output.length > 40) output.shift();
        },
        warn(warning) {
          attempt.warnings.launch = [...(attempt.warnings.launch ?? []), redactor.text(warning)];
        },
        onStage(stage) {
          attempt.state = stage;
          output.length = 0;
          onChange();
        },
        onExit(how) {
          ending = how;
        },
        onClosing(closed) {
          work = Promise.allSettled([work, closed]);
        },
        onListChanged: (kind) => void attempt.relist?.(kind).catch((error: unknown) => log(messageOf(error))),
        onLost: fail,
      });

      const relisters = Object.fromEntries(
        kinds.map((kind) => [
          kind,
          oneAtATime(async () => {
            const { entries, warnings } = await connection.list(kind);
            if (JSON.stringify([entries, warnings]) === JSON.stringify([attempt.offers[kind], attempt.warnings[kind]]))
              return;
            attempt.offers = { ...attempt.offers, [kind]: entries };
            attempt.warnings[kind] = warnings;
            if (attempt.state === "ready") onChange();
          }),
        ]),
      );
      const relist = async (kind: keyof Offers): Promise<void> => {
        await relisters[kind]?.().catch((error: unknown) => {
          if (kind === "tools") throw error;
          attempt.warnings[kind] = [redactor.text(`Its ${kind} could not be listed: ${messageOf(error)}`)];
        });
      };
      attempt.relist = relist;
      await Promise.all(kinds.map(relist));
      signal.throwIfAborted();
      readyAt = Date.now();
      Object.assign(attempt, { state: "ready", connection, fail });
      onChange();
    } catch (error) {
      fail(error);
    }
  }

  async function settled(): Promise<void> {
    const awaited = work;
    await awaited;
    if (awaited !== work) await settled();
  }

  function connection(): Connection {
    if (current.connection) return current.connection;
    const { cause = `It is ${current.state}.`, remedy = "" } = current.problem ?? {};
    throw new Error(`The server "${supervision.config().name}" is not ready. ${cause} ${remedy}`.trim());
  }

  return {
    condition: () => ({
      state: current.state,
      problem: current.problem,
      warnings: Object.values(current.warnings).flat(),
      ...(current.connection ? current.offers : { tools: [], prompts: [], resources: [] }),
    }),
    log: () => [...lines],
    restart() {
      retries = 0;
      start();
    },
    followFolders() {
      if (current.state !== "off" && current.folders !== JSON.stringify(supervision.folders())) start();
    },
    settled,
    async signIn() {
      if (!current.signIn) throw new Error("Only a remote server that is switched on can be signed in to.");
      start(current.signIn);
      const attempt = current;
      await settled();
      if (attempt === current && attempt.problem) throw new Error(`${attempt.problem.cause} ${attempt.problem.remedy}`);
    },
    relistTools: async () => current.relist?.("tools"),
    connection,
    async call(tool, input, context) {
      const attempt = current;
      const result = await connection()
        .call(tool, input, context)
        .catch((error: unknown): ToolResult => {
          context.signal.throwIfAborted();
          if (attempt.signIn?.isWanted()) {
            attempt.fail?.(error);
            return {
              text: "The tool did not run: the user must first sign in to this server, in its settings.",
              failed: true,
            };
          }
          const cause = attempt.problem?.cause ?? redactor.text(messageOf(error));
          return {
            text: `${cause}\nThe call's outcome is unknown: it may have taken effect. It was not sent again.`,
            failed: true,
          };
        });
      const hint = result.failed && attempt.explain?.(result.text);
      return hint ? { ...result, text: `${result.text}\n${hint}` } : result;
    },
    stop() {
      replaceAttempt("off");
      return settled();
    },
  };
}

const signInProblem = {
  cause: "The server asks you to sign in.",
  remedy: "Sign in through your browser, or put a token in its headers.",
};
const browserProblem = { cause: "The sign-in page is open in your browser.", remedy: "Finish signing in there." };

/** Calls made while `job` runs share one further run. */
function oneAtATime(job: () => Promise<void>): () => Promise<void> {
  let running: Promise<unknown> = Promise.resolve();
  let waiting: Promise<void> | undefined;
  return () => {
    waiting ??= running.then(() => {
      waiting = undefined;
      return job();
    });
    running = waiting.catch(() => {});
    return waiting;
  };
}

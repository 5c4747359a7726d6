import { type Delta, joinReplies, type ModelCall, type ModelReply, type ModelRequest } from "../agent/model.ts";
import type { Turn } from "../agent/turn.ts";
import { asAsked } from "./asAsked.ts";
import { carefully } from "./carefully.ts";
import type { Evidence } from "./evidenceOf.ts";
import { judgeCalls, type Preview } from "./judgeCalls.ts";
import { reconsider } from "./reconsider.ts";
import { restOfRequest, withRest } from "./restOfRequest.ts";
import { uses } from "./techniques.ts";
import { unmadeFile, withReminder } from "./unmadeFile.ts";
import { withClaimsChecked } from "./withClaimsChecked.ts";
import { calculator, withSumsChecked } from "./withSumsChecked.ts";

type Replier = (request: ModelRequest, evidence: Evidence, onDelta: (delta: Delta) => void) => Promise<ModelReply>;

const tokensForAnotherCall = 64;

/** Gets one step's reply, asking the model more than once where its first try falls short of the request. */
export function createReplier({ model, tools, signal, transcript }: Turn): Replier {
  const fileTools = new Map(tools.filter((tool) => tool.fileTool).map((tool) => [tool.name, tool]));
  const generate = carefully(model, [...fileTools.keys()]);
  const aloud = (request: ModelRequest, onDelta: (delta: Delta) => void): Promise<ModelReply> =>
    generate(request, onDelta, signal);
  const quietly = (request: ModelRequest): Promise<ModelReply> => aloud(request, () => {});
  const preview: Preview = async (call) => fileTools.get(call.name)?.plan(call.arguments);
  // Only a GGUF, which alone gives asides, goes on from where it stopped at little cost.
  const asksCheaply = model.aside !== undefined;
  const reminds = asksCheaply && fileTools.size > 0 && uses("reminders");
  const checksSums = asksCheaply && uses("checked-sums");
  const checksClaims = asksCheaply && fileTools.size > 0 && uses("checked-claims");
  const mayHaveChanged = (): boolean =>
    transcript.items().some((item) => item.kind === "call" && item.started && item.effect !== "read");
  let askedForRest = false;

  /** The calculator has no effect, so it can be tried without the gate. */
  async function resultOf(call: ModelCall): Promise<string | undefined> {
    const plan = await tools.find(({ name, server }) => name === calculator && !server)?.plan(call.arguments);
    return (await plan?.run({ signal, onProgress() {} }).catch(() => undefined))?.text;
  }

  function reconsidered(first: ModelReply, request: ModelRequest, evidence: Evidence): Promise<ModelReply> {
    const again = { ...request, maxTokens: first.usage.generatedTokens + tokensForAnotherCall };
    return reconsider(first, {
      judge: (calls) => judgeCalls(calls, evidence, preview),
      follow: (start) => quietly({ ...again, start }),
      createFile:
        typeof request.toolChoice === "string"
          ? () => quietly({ ...again, toolChoice: { name: "write_file" }, parallelCalls: false })
          : undefined,
    });
  }

  async function reminded(reply: ModelReply, request: ModelRequest, evidence: Evidence): Promise<ModelReply> {
    const answered = reply.calls.length === 0 && reply.finish === "complete" && request.toolChoice === "auto";
    const file = answered && reminds && unmadeFile(evidence);
    if (!file) return reply;
    const second = await quietly(withReminder(request, reply.text, file));
    const calls = second.calls.filter(({ name }) => name === "write_file").slice(0, 1);
    return joinReplies(reply, { ...second, text: "", thinking: "", calls });
  }

  return async (plain, evidence, onDelta) => {
    const rest = plain.hints?.expected && reminds && !askedForRest && restOfRequest(evidence);
    const request = rest ? withRest(plain, rest, evidence) : plain;
    const answer = checksClaims && !mayHaveChanged() ? withClaimsChecked(aloud, evidence) : aloud;
    const first = await (checksSums
      ? withSumsChecked(request, onDelta, { generate: answer, resultOf })
      : answer(request, onDelta));

    askedForRest ||= !!rest;
    const best = fileTools.size > 0 && uses("reconsidering") ? await reconsidered(first, request, evidence) : first;
    const reply = await reminded(best, plain, evidence);
    const calls = reply.calls.map((call) =>
      fileTools.has(call.name) ? asAsked(call, evidence.request, preview) : call,
    );
    return { ...reply, calls: await Promise.all(calls) };
  };
}

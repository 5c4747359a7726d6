import { estimateTokens } from "../agent/contextBudget.ts";
import {
  type Embed,
  joinReplies,
  type Message,
  type Model,
  type ModelCall,
  type ModelReply,
  type ModelRequest,
  RequestError,
  type ToolSpec,
} from "../agent/model.ts";
import { carefully } from "./carefully.ts";
import { createRanker, type Ranker } from "./createRanker.ts";
import { inBrief, type Presented, present } from "./present.ts";
import { maxInView, selectTools } from "./selectTools.ts";
import { uses } from "./techniques.ts";
import { nameTools } from "./toolNames.ts";
import { checkArguments, findProblem } from "./validate.ts";

type Entry = Presented & { own: ToolSpec };

const maxRetries = 3;
const tokensInFull = 400;

/** A model for other programs: it sees a few short tools, and only valid calls come back, under the caller's own names. */
export function dependableModel(model: Model, { embed }: { embed?: Embed }): Model {
  async function choose({ messages, tools, toolChoice }: ModelRequest, ranker: Ranker): Promise<ToolSpec[]> {
    if (typeof toolChoice !== "string") {
      const pinned = tools.find(({ name }) => name === toolChoice.name);
      if (!pinned) throw new RequestError(`tool_choice names ${toolChoice.name}, which is not among the tools.`);
      return tools.length <= maxInView ? tools : [pinned];
    }
    const called = messages.flatMap((message) => (message.role === "assistant" ? message.calls : [])).slice(-2);
    const used = tools.filter((tool) => called.some(({ name }) => name === tool.name));
    const chosen = await selectTools(messages.findLast(({ role }) => role === "user")?.text ?? "", tools, ranker);
    return [...new Set([...chosen, ...used])];
  }

  return {
    ...model,
    async generate(request, onDelta, signal) {
      const entries = [...nameTools(request.tools)].map(([name, own]): Entry => ({ ...present(name, own), own }));
      const byOwnName = (name: string): Entry | undefined => entries.find(({ own }) => own.name === name);
      const shownName = (name: string): string => byOwnName(name)?.spec.name ?? name;
      const ranker = createRanker(model, embed);
      const chosen = await choose(request, ranker);
      const specs = chosen.flatMap((tool) => entries.find(({ own }) => own === tool)?.spec ?? []);
      const tools = request.tools.length > maxInView ? withinBudget(specs) : specs;
      const toolChoice =
        typeof request.toolChoice === "string" ? request.toolChoice : { name: shownName(request.toolChoice.name) };
      const messages = request.messages.map((message): Message => {
        if (message.role === "tool") return { ...message, name: shownName(message.name) };
        if (message.role !== "assistant") return message;
        const toShown = (call: ModelCall): ModelCall => ({
          ...call,
          name: shownName(call.name),
          arguments: byOwnName(call.name)?.toShown(call.arguments) ?? call.arguments,
        });
        return { ...message, calls: message.calls.map(toShown) };
      });

      function check(call: ModelCall): ModelCall {
        const entry = entries.find(({ spec }) => spec.name === call.name);
        if (call.malformed || !entry)
          return { ...call, malformed: call.malformed ?? `There is no tool named ${call.name}.` };
        const checked = checkArguments(entry.own.parameters, entry.toOwn(call.arguments));
        return "problem" in checked
          ? { ...call, malformed: checked.problem }
          : { ...call, name: entry.own.name, ...checked };
      }

      const hints = request.messages.at(-1)?.role === "user" && uses("steering") ? { doubtsCall: true } : undefined;
      let earlier: ModelReply | undefined;
      for (let retries = 0; ; retries++) {
        // A structured answer that proves invalid is replaced, so it is not streamed.
        const reply: ModelReply = await carefully(model)(
          { ...request, messages: [...messages], tools, toolChoice, hints },
          request.responseSchema ? () => {} : onDelta,
          signal,
        );
        const calls = reply.calls.map(check);
        const problem =
          request.responseSchema && calls.length === 0
            ? problemOfAnswer(request.responseSchema, reply.text)
            : undefined;
        const whole = earlier ? joinReplies(earlier, reply) : reply;
        const isSound = !problem && calls.every(({ malformed }) => !malformed);
        if (!isSound && reply.finish === "complete" && retries < maxRetries) {
          messages.push({ role: "assistant", text: reply.text, calls: reply.calls });
          if (problem) messages.push({ role: "user", text: `That does not fit the schema: ${problem}. Answer again.` });
          for (const { id, name, malformed } of calls)
            messages.push({
              role: "tool",
              callId: id,
              name: shownName(name),
              failed: malformed !== undefined,
              text: malformed ?? "Not run yet. Make this call again with the others.",
            });
          earlier = request.responseSchema ? { ...whole, text: "" } : whole;
          continue;
        }
        if (problem && reply.finish === "complete")
          throw new Error(`The model could not give an answer that fits the schema: ${problem}.`);
        const failure = calls.find(({ malformed }) => malformed)?.malformed;
        if (failure && reply.finish === "complete")
          throw new Error(`The model could not write a valid call. ${failure}`);
        if (request.responseSchema && whole.text) onDelta({ field: "text", text: whole.text });
        return { ...whole, usage: ranker.addCost(whole.usage), calls: calls.filter(({ malformed }) => !malformed) };
      }
    },
  };
}

/** A selection differs with each request, and so is read afresh: only the best fits come with all their descriptions. */
function withinBudget(bestFirst: ToolSpec[]): ToolSpec[] {
  let tokens = 0;
  return bestFirst.map((spec, index) => {
    tokens += estimateTokens(JSON.stringify(spec));
    return index === 0 || tokens <= tokensInFull ? spec : inBrief(spec);
  });
}

function problemOfAnswer(schema: NonNullable<ModelRequest["responseSchema"]>, text: string): string | undefined {
  try {
    return findProblem(schema, JSON.parse(text));
  } catch {
    return "it is not JSON";
  }
}

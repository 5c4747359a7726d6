import { joinReplies, type Model } from "../agent/model.ts";
import { withoutMadeUp } from "./madeUp.ts";
import { uses } from "./techniques.ts";

/** Keeps made-up values out of the model's calls, but for those of `trusted` tools. With no call left, it answers instead. */
export function carefully(model: Model, trusted: string[] = []): Model["generate"] {
  return async (request, onDelta, signal) => {
    const reply = await model.generate(request, onDelta, signal);
    if (!uses("made-up-values")) return reply;
    const calls = reply.calls.flatMap((call) => {
      const tool = request.tools.find(({ name }) => name === call.name);
      if (!tool || trusted.includes(call.name)) return call;
      return withoutMadeUp(call, tool, request.messages) ?? (request.toolChoice === "auto" ? [] : call);
    });
    if (calls.length > 0 || reply.calls.length === 0) return { ...reply, calls };
    const withheld = { ...reply, raw: `${reply.raw}\n[Not run: the model made up a required value.]` };
    return joinReplies(withheld, await model.generate({ ...request, toolChoice: "none" }, onDelta, signal));
  };
}

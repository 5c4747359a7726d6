import { randomUUID } from "node:crypto";

/**
 * A model that plays a script, one entry for each request: a string is an answer, an array of `[name, arguments]` is a
 * set of calls, and a function of the request and the signal returns either, or part of a reply. It fails when the
 * script runs out.
 */
export function scriptedModel(script, { contextSize = 8192, onThisMachine = true } = {}) {
  const remaining = [...script];
  const requests = [];
  return {
    name: "scripted",
    onThisMachine,
    requests,
    remaining,
    contextSize: async () => contextSize,
    async generate(request, onDelta, signal) {
      requests.push(request);
      if (remaining.length === 0) throw new Error("The script has run out.");
      const entry = remaining.shift();
      const played = typeof entry === "function" ? await entry(request, signal) : entry;
      const reply = {
        text: "",
        thinking: "",
        calls: [],
        finish: signal.aborted ? "aborted" : "complete",
        prompt: JSON.stringify(request.messages),
        raw: JSON.stringify(played),
        usage: { promptTokens: 1, evaluatedTokens: 1, generatedTokens: 1 },
      };
      if (typeof played === "string") reply.text = played;
      else if (Array.isArray(played)) {
        reply.calls = played.map(([name, input]) => ({ id: randomUUID(), name, arguments: input }));
      } else Object.assign(reply, played);
      if (reply.text) onDelta({ field: "text", text: reply.text });
      return reply;
    },
  };
}

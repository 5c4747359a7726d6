import type { Case, Outcome, Side } from "../cases.ts";
import type { Options } from "../options.ts";
import type { ChatRequest } from "../sides/chat.ts";
import type { Rig } from "../sides/withRig.ts";
import { fillerText } from "./fillerText.ts";
import { timeCold } from "./timeCold.ts";

/** The first token of the next turn in a conversation of about 4,000 tokens, after the server was restarted. */
export function timeRestart(options: Options, folder: string): Promise<void> {
  const cases = Array.from({ length: options.cases ?? 3 }, (_, index): Case => {
    const id = `restart-${index + 1}`;
    const prompt = "Name a word from my last list.";
    const history = Array.from({ length: 10 }, (_, turn): ChatRequest["messages"] => [
      { role: "user", content: `Remember this list: ${fillerText(382, `${options.seed} ${id} ${turn}`)}` },
      { role: "assistant", content: "Noted." },
    ]).flat();

    async function run(rig: Rig, side: Side): Promise<Outcome> {
      const ask = (messages: typeof history): Promise<Outcome> => rig.chat(side, { messages, tools: [], maxTokens: 8 });
      // The peer keeps its prompt cache in memory only, so a life before the restart would leave it nothing.
      if (side === "deskhand") {
        await ask(history.slice(0, -1));
        await rig.restart();
      }
      const outcome = await ask([...history, { role: "user", content: prompt }]);
      return { ...outcome, milliseconds: outcome.firstTokenMilliseconds ?? outcome.milliseconds };
    }

    const score: Case["score"] = ({ text, error }) => ({ verdict: text && !error ? "right" : "invalid", why: error });
    return { id, category: "restart", prompt, run, score };
  });
  return timeCold(cases, options, folder);
}

import type { Case } from "../cases.ts";
import type { Options } from "../options.ts";
import { sample, shuffle } from "../sample.ts";
import { loadToolRequests } from "../suites/loadToolRequests.ts";
import { timeCold } from "./timeCold.ts";

/** A whole reply to a first question with 30 real MCP tools. It is right when its first call is to a right tool. */
export function timeFirstQuestion(options: Options, folder: string): Promise<void> {
  const english = loadToolRequests(options).filter(({ category }) => category === "en");
  const cases = sample(english, { cases: 5, ...options }).map(({ id, category, prompt, right, tools: all }): Case => {
    const fitting = all.filter(({ ownName }) => right.includes(ownName));
    const drawn = [...new Set([...fitting, ...shuffle(all, id, ({ name }) => name)])].slice(0, 30);
    const tools = all.filter((tool) => drawn.includes(tool));
    return {
      id,
      category,
      prompt,
      run: (rig, side) => rig.chat(side, { messages: [{ role: "user", content: prompt }], tools }),
      score: ({ calls, error }) =>
        fitting.some(({ name }) => name === calls[0]?.tool)
          ? { verdict: "right" }
          : { verdict: error ? "invalid" : "wrong", why: error ?? `expected ${right.join(" or ")}` },
    };
  });
  return timeCold(cases, options, folder);
}

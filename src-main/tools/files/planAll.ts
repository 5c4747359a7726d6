import type { Plan } from "../../agent/tool.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { Arguments } from "../../protocol/items.ts";

/** Several independent writes as one, whose preview lists each. If one fails, those before it stand and can be undone. */
export function planAll(plans: Plan[], input: Arguments, title: string, sentence: string): Plan {
  let turn: string | undefined;
  return {
    arguments: input,
    effect: "write",
    preview: { title, detail: plans.flatMap(({ preview }) => [preview.title, preview.detail ?? []].flat()).join("\n") },
    fingerprint: plans.map(({ fingerprint }) => fingerprint).join(),
    async saveForUndo(id) {
      turn = id;
    },
    async run(context) {
      for (const [index, plan] of plans.entries()) {
        try {
          if (turn) await plan.saveForUndo?.(turn);
          await plan.run(context);
        } catch (error) {
          if (index === 0) throw error;
          return { text: `${title}: only the first ${index} were done. ${messageOf(error)}` };
        }
      }
      return { text: sentence };
    },
  };
}

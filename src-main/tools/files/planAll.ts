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
      const changes: string[] = [];
      for (const plan of plans) {
        try {
          if (turn) await plan.saveForUndo?.(turn);
          changes.push((await plan.run(context)).text);
        } catch (error) {
          if (changes.length === 0) throw error;
          const text = `Stopped with ${changes.length} of ${plans.length} done. ${plan.preview.title} failed: ${messageOf(error)}`;
          return { text, changes, failed: true };
        }
      }
      return { text: sentence, changes };
    },
  };
}

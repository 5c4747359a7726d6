import { redactCall } from "../agent/gateRedaction.ts";
import { runLoop } from "../agent/loop.ts";
import type { Embed } from "../agent/model.ts";
import type { Agent } from "../agent/turn.ts";
import { messageOf } from "../protocol/errors.ts";
import { type Item, noUsage } from "../protocol/items.ts";
import { createAsker } from "./createAsker.ts";
import { createComposer } from "./createComposer.ts";
import { foreseeLookUps, lookUpsFor } from "./lookUp.ts";

export function createAgent({ embed }: { embed?: Embed }): Agent {
  return {
    async run(turn) {
      try {
        const composer = createComposer(turn, turn.transcript.items, embed);
        turn.addTools(composer.helpers);
        const items = turn.transcript.items();
        const request = items.findLast((item) => item.kind === "user");
        const history = items.filter((item) => item.turn !== turn.id);
        const lookUps = request ? await lookUpsFor(turn, request, history) : [];
        if (lookUps.length > 0) await turn.gate(lookUps, null);
        return await runLoop(turn, createAsker(turn, composer));
      } catch (error) {
        return { outcome: "failed", reason: messageOf(error), usage: noUsage };
      }
    },

    async prepare(setting, history, text, redact) {
      const draft: Item = { kind: "user", id: "draft", turn: "draft", createdAt: 0, text, attachments: [] };
      const foreseen = await foreseeLookUps(setting, await lookUpsFor(setting, draft, history));
      const items = [...history, draft, ...foreseen.map((call) => redactCall(call, redact))];
      const { request } = await createComposer(setting, () => items, embed).compose("auto");
      await setting.model.prepare?.(request);
    },
  };
}

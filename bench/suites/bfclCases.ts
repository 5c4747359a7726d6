import type { Case } from "../cases.ts";
import { need, type Options } from "../options.ts";
import { sample } from "../sample.ts";
import { chatSettings } from "../sides/chat.ts";
import { hideAmongHundred, loadBfcl } from "./loadBfcl.ts";
import { scoreBfcl } from "./scoreBfcl.ts";

/** With `hidden`, Deskhand gets 100 tools. The peer, whose context they would overflow, gets the case's own. */
export function bfclCases(options: Options, hidden: boolean): Case[] {
  const all = loadBfcl(need(options, "data"));
  return sample(all, { cases: 200, ...options }).map((question) => {
    const { id, category, prompt, messages, tools, expected } = question;
    const offered = hidden ? hideAmongHundred(question, all) : tools;
    return {
      id,
      category,
      prompt,
      peerInput: [chatSettings, messages, tools],
      run: (rig, side) => rig.chat(side, { messages, tools: side === "peer" ? tools : offered }),
      score: (outcome) => scoreBfcl(outcome, expected, offered),
    };
  });
}

import { type Delta, joinReplies, type ModelReply, type ModelRequest } from "../agent/model.ts";
import type { Evidence } from "./evidenceOf.ts";
import { wordsOf } from "./words.ts";

type Generate = (request: ModelRequest, onDelta: (delta: Delta) => void) => Promise<ModelReply>;

const claim =
  /\b(?:I(?:['’]ve| have)?|ha(?:s|ve) been)(?: now| just| successfully)? (saved|added|removed|deleted|renamed|moved|copied|updated|edited|changed|replaced|done)\b/;
/** Held back until the next word tells whether a claim follows. */
const opening = /^I(?:['’]ve| have)? ?$/;
/** In a longer answer, or after its first line, such words are most often part of a text that was asked for. */
const maxClaimCharacters = 200;
const maxRetries = 2;
const oddsOfMeantCall = 8;

/**
 * For a conversation that has changed nothing. A small model sometimes reports a change in place of making it. Such an
 * answer is withdrawn, and the model begins another way, which is often the call. What it was shown it may repeat.
 */
export function withClaimsChecked(generate: Generate, { request: asked, seen, pointers }: Evidence): Generate {
  const isFalse = (text: string): boolean => {
    const [said, verb = ""] = (text.length <= maxClaimCharacters && claim.exec(text.split("\n", 1).join())) || [];
    return said !== undefined && !asked.includes(verb) && !seen.includes(said.startsWith("I") ? said : verb);
  };

  async function attempt(request: ModelRequest, onDelta: (delta: Delta) => void, retries: number): Promise<ModelReply> {
    if (retries === 0) return generate(request, onDelta);
    let text = "";
    let sent = 0;
    const send = (): void => {
      if (text.length > sent) onDelta({ field: "text", text: text.slice(sent) });
      sent = text.length;
    };
    const reply = await generate(request, (delta) => {
      if (delta.field !== "text") return onDelta(delta);
      text += delta.text;
      if (!opening.test(text) && !isFalse(text)) send();
    });
    if (reply.calls.length > 0 || reply.finish !== "complete" || !isFalse(reply.text)) {
      send();
      return reply;
    }
    // What was streamed trails off, and is not kept.
    if (sent > 0) onDelta({ field: "text", text: "… " });
    // A claim in the request's own words shows that the model took it for an order.
    const meantCall = wordsOf(reply.text).some((word) => pointers.has(word));
    const hints = {
      ...request.hints,
      ...(meantCall && { doubtsCall: false, callWeight: oddsOfMeantCall }),
      unwanted: [...(request.hints?.unwanted ?? []), reply.text],
    };
    return joinReplies({ ...reply, text: "" }, await attempt({ ...request, hints }, onDelta, retries - 1));
  }

  return (request, onDelta) => attempt(request, onDelta, maxRetries);
}

import type { Delta, ModelCall, ToolSpec } from "../../agent/model.ts";
import { callOpener, readPrintedCalls } from "./readPrintedCalls.ts";

/** Text waits until this much follows a character that may start markup: enough to hold any opener. */
const lookahead = 40;

/**
 * Splits streamed content into answer, thinking and the calls that the server failed to parse. What stands in thinking
 * or in Markdown code is never a call. From the first thing that looks like a call, all is held until `end`.
 */
export function separateMarkup(
  tools: ToolSpec[],
  emit: (delta: Delta) => void,
): { push(text: string): void; end(): ModelCall[] } {
  let pending = "";
  let held = false;
  let thinking = false;
  let answered = false;
  let lineStart = true;
  let code: { fence: string; block: boolean } | undefined;
  let calls: ModelCall[] = [];

  function pass(length: number): void {
    const text = pending.slice(0, length);
    pending = pending.slice(length);
    const blank = text.trim() === "";
    lineStart = text === "\n" || (lineStart && blank);
    if (thinking) emit({ field: "thinking", text });
    else if (answered || !blank) {
      answered = true;
      emit({ field: "text", text });
    }
  }

  function skip(tag: RegExp): boolean {
    const length = tag.exec(pending)?.[0].length ?? 0;
    pending = pending.slice(length);
    return length > 0;
  }

  function passFence(fence: string): void {
    if (!code) code = { fence, block: false };
    else if (code.block ? lineStart && fence.startsWith(code.fence) : fence === code.fence) code = undefined;
    pass(fence.length);
  }

  function readMarkup(ended: boolean): void {
    const fence = /^(`+|~{3,})/.exec(pending)?.[0];
    if (thinking) {
      if (skip(/^<\/think>/)) thinking = false;
      else pass(1);
    } else if (fence) passFence(fence);
    else if (code || (answered && tools.length === 0)) pass(1);
    else if (skip(/^<think>/)) thinking = true;
    // Some templates open the thinking block themselves: all before this tag was thinking.
    else if (skip(/^<\/think>/)) calls = [];
    else if (tools.length === 0) pass(1);
    else if (skip(/^<\/tool_call>/)) return;
    else if (!callOpener.test(pending)) pass(1);
    else if (!ended) held = true;
    else {
      const found = readPrintedCalls(pending, tools);
      if (!found.calls) pass(found.length);
      else {
        calls.push(...found.calls);
        pending = pending.slice(found.length).replace(/^\s*(<\/tool_call>\s*)?/, "");
      }
    }
  }

  function scan(ended: boolean): void {
    while (pending && (ended || !held)) {
      const plain = pending.search(/[<{[`~\n]/);
      if (plain !== 0) pass(plain < 0 ? pending.length : plain);
      else if (pending.startsWith("\n")) {
        code = code && code.fence.length >= 3 ? { ...code, block: true } : undefined;
        pass(1);
      } else if (ended || pending.length >= lookahead) readMarkup(ended);
      else return;
    }
  }

  return {
    push(text) {
      pending += text;
      scan(false);
    },
    end() {
      scan(true);
      return calls;
    },
  };
}

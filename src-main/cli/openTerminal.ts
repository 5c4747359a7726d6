import { createInterface } from "node:readline";
import { styleText } from "node:util";
import { markHidden } from "../protocol/visible.ts";
import { createQueue } from "./queue.ts";

type Style = Parameters<typeof styleText>[0];

/** All text is printed with its hidden characters marked, so neither a file nor a model can steer the terminal. */
export type Terminal = {
  write(text: string, style?: Style): void;
  /** Prints on a line of its own, above any question that is open. */
  line(text: string, style?: Style): void;
  endLine(): void;
  /** Takes the next line, however early it came. */
  read(prompt: string): Promise<string | undefined>;
  /** Takes the next line if it fits `form`. A person's line counts only if it was typed after the question. */
  ask(question: string, form: RegExp, signal: AbortSignal): Promise<string | undefined>;
  close(): void;
};

export function openTerminal(): Terminal {
  const { stdin, stdout } = process;
  const lines = createQueue<string>();
  let isMidLine = false;
  let isOpen = true;
  const input = createInterface({ input: stdin, output: stdin.isTTY ? stdout : undefined, prompt: "" })
    .on("line", lines.push)
    .on("SIGINT", () => process.emit("SIGINT"))
    .on("close", () => {
      isOpen = false;
      lines.end();
    });

  function write(text: string, style: Style = []): void {
    if (!text) return;
    stdout.write(styleText(style, markHidden(text)));
    isMidLine = !text.endsWith("\n");
  }

  function endLine(): void {
    if (isMidLine) write("\n");
  }

  function line(text: string, style?: Style): void {
    const isPrompting = input.terminal && isOpen && input.getPrompt() !== "";
    if (isPrompting) stdout.write("\r\x1b[K");
    endLine();
    write(text, style);
    write("\n");
    if (isPrompting) input.prompt(true);
  }

  async function take(prompt: string, signal?: AbortSignal): Promise<string | undefined> {
    endLine();
    const isEchoed = stdin.isTTY && isOpen && lines.waiting.length === 0;
    if (isEchoed) {
      input.setPrompt(markHidden(prompt));
      input.prompt(true);
    } else write(prompt);
    const text = await lines.take(signal);
    input.setPrompt("");
    if (!isEchoed || text === undefined) write(`${text ?? ""}\n`);
    return text;
  }

  return {
    write,
    line,
    endLine,
    read: take,
    close: () => input.close(),
    async ask(question, form, signal) {
      const typedAhead = stdin.isTTY ? lines.waiting.splice(0) : [];
      if (input.terminal && isOpen) input.write(null, { ctrl: true, name: "u" });
      let text = await take(question, signal);
      while (stdin.isTTY && text !== undefined && !form.test(text)) text = await take(question, signal);
      lines.waiting.unshift(...typedAhead.filter((early) => !form.test(early)));
      if (text === undefined || form.test(text)) return text;
      // A script's next request, which is no answer.
      lines.waiting.unshift(text);
      return undefined;
    },
  };
}

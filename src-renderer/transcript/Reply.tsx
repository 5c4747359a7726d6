import { Brain } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import remend from "remend";
import type { StepItem } from "../../src-main/protocol/items.ts";
import { Fold } from "../controls/Fold.tsx";
import { useStore } from "../state/store.ts";
import { Markdown } from "./Markdown.tsx";
import { splitBlocks } from "./splitBlocks.ts";

export const Reply = memo(({ step }: { step: StepItem }): ReactNode => {
  const { text, thinking } = useStore((state) => state.streams[step.id]) ?? step;
  const isStreaming = step.status === "streaming";
  // While it grows only the last block is parsed again, and nothing at its end, unless it defines links or footnotes.
  const [wasStreaming] = useState(isStreaming);
  const blocks = isStreaming || (wasStreaming && !text.includes("]:")) ? splitBlocks(text) : [text];
  return (
    <>
      {thinking && (
        <Fold
          summary={
            <>
              <Brain /> {isStreaming && !text ? "Thinking…" : "Thought"}
            </>
          }
        >
          <p className="thinking">{thinking.trim()}</p>
        </Fold>
      )}
      {text && (
        <div className="markdown">
          {blocks.map((block, index) => (
            <Markdown
              // biome-ignore lint/suspicious/noArrayIndexKey: blocks are only ever appended
              key={index}
              text={
                step.status !== "complete" && index === blocks.length - 1
                  ? remend(block, { linkMode: "text-only", katex: false })
                  : block
              }
            />
          ))}
        </div>
      )}
    </>
  );
});

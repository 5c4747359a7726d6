import "./transcript.css";
import { ArrowDown } from "lucide-react";
import { type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import { Virtualizer } from "virtua";
import type { Item } from "../../src-main/protocol/items.ts";
import { Boundary } from "../controls/Boundary.tsx";
import { IconButton } from "../controls/IconButton.tsx";
import { Scroller } from "../controls/Scroller.tsx";
import { loadPage } from "../conversations/conversationActions.ts";
import { useStore } from "../state/store.ts";
import { Activity } from "./Activity.tsx";
import { CallLine } from "./CallLine.tsx";
import { Reply } from "./Reply.tsx";
import { Request } from "./Request.tsx";
import { TurnRecord } from "./TurnRecord.tsx";

export function Transcript(): ReactNode {
  const page = useStore((state) => state.page);
  const rows = useMemo(() => page?.items.filter(hasSomethingToShow) ?? [], [page]);
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const [isAtEnd, setAtEnd] = useState(true);
  const scroll = useRef({ follows: true, wasTouched: false, top: 0, isLoading: false, firstRow: rows[0]?.id }).current;
  const hasGrownAtTop = scroll.firstRow !== undefined && scroll.firstRow !== rows[0]?.id;

  const keepAtEnd = (): void => {
    if (scroll.follows) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  };
  const onInput = (): void => {
    scroll.wasTouched = true;
  };
  const goToEnd = (): void => {
    scroll.follows = true;
    scroll.wasTouched = false;
    keepAtEnd();
  };
  const lastRequest = rows.findLast(({ kind }) => kind === "user")?.id;
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new request brings the end into view
  useLayoutEffect(goToEnd, [lastRequest]);
  useLayoutEffect(() => {
    scroll.firstRow = rows[0]?.id;
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: it reads only refs
  useLayoutEffect(() => {
    const observer = new ResizeObserver(keepAtEnd);
    for (const { current } of [scroller, content]) if (current) observer.observe(current);
    return () => observer.disconnect();
  }, []);

  const onScroll = async ({ scrollTop, scrollHeight, clientHeight }: HTMLElement): Promise<void> => {
    const distanceToEnd = scrollHeight - scrollTop - clientHeight;
    // Measuring rows moves the scroll position too, so only the user's own input ends the following.
    if (distanceToEnd < 2) scroll.follows = true;
    else if (scroll.wasTouched && scrollTop < scroll.top) scroll.follows = false;
    else keepAtEnd();
    scroll.top = scrollTop;
    setAtEnd(scroll.follows);
    if (!page?.hasEarlier || scroll.isLoading || scrollTop > clientHeight) return;
    scroll.isLoading = true;
    await loadPage(page.conversation, page.items[0]?.id).finally(() => {
      scroll.isLoading = false;
    });
  };

  return (
    <div className="transcript">
      <Scroller
        role="region"
        ref={scroller}
        aria-label="Transcript"
        onScroll={({ currentTarget }) => onScroll(currentTarget)}
        onWheel={onInput}
        onKeyDown={onInput}
        onPointerDown={onInput}
        onFocus={onInput}
        onClickCapture={({ target }) => {
          // What the user unfolds stays where it is.
          if ((target as Element).closest("details:not([open]) > summary")) scroll.follows = false;
        }}
      >
        <div ref={content} className="column">
          <Virtualizer scrollRef={scroller} data={rows} shift={hasGrownAtTop}>
            {(item) => (
              <div key={item.id} className={`item ${item.kind}`}>
                <Boundary>
                  {item.kind === "user" && <Request request={item} />}
                  {item.kind === "step" && <Reply step={item} />}
                  {item.kind === "call" && <CallLine call={item} />}
                  {item.kind === "record" && <TurnRecord record={item} />}
                </Boundary>
              </div>
            )}
          </Virtualizer>
          <Activity />
        </div>
      </Scroller>
      {!isAtEnd && <IconButton icon={ArrowDown} label="Go to the latest" className="to-end" onClick={goToEnd} />}
    </div>
  );
}

function hasSomethingToShow(item: Item): boolean {
  return item.kind !== "step" || item.status === "streaming" || Boolean(item.text || item.thinking);
}

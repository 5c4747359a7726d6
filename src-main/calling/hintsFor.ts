import { doneWord } from "../agent/contextBudget.ts";
import type { Hints } from "../agent/model.ts";
import { wasRepeat } from "../agent/repeats.ts";
import type { Item } from "../protocol/items.ts";
import { uses } from "./techniques.ts";
import { tableName, webAddresses } from "./words.ts";

/** With the files already before it, a model that hesitates between calling and answering does better to answer. */
const callConfidence = 0.7;
/** Odds by which the state of the turn makes a choice likelier. They decide only where the model hesitates. */
const odds = { likely: 8, veryLikely: 50, unlikely: 0.05, veryUnlikely: 0.005 };

/** What the turn's own items say about the next step. `showsAll`: every file that was looked up is shown whole. */
export function hintsFor(items: Item[], showsAll: boolean): Hints {
  const request = items.find((item) => item.kind === "user")?.text ?? "";
  const calls = items.filter((item) => item.kind === "call").filter((call) => !wasRepeat(call));
  const made = calls.filter(({ step }) => step !== null);
  const latest = made.filter(({ step }) => step === made.at(-1)?.step);
  const succeeded = latest.length > 0 && latest.every(({ status }) => status === "ok");
  const expected = succeeded && latest.every(({ effect }) => effect === "write") ? doneWord : undefined;
  if (!uses("steering")) return { expected };

  const seen = calls.map((call) => `${call.arguments.path ?? ""}\n${call.result.slice(0, 8000)}`).join("\n");
  const inSight = `${request}\n${seen}`;
  const pageIsUnread = calls.length === 0 && request.search(webAddresses) >= 0;
  const queried = succeeded && latest.every(({ tool }) => tool === "query_table");
  // A missing file is not to be mended by taking another.
  const canMend =
    made.length <= 3 && latest.some(({ status, result }) => status === "error" && !result.includes("does not exist"));
  const [only, another] = calls;
  const seesOnlyManyFiles = !another && only?.tool === "list_folder" && only.result.split("\n").length > 4;
  return {
    expected,
    unwanted: expected ? undefined : doneWord,
    callConfidence: made.length === 0 && showsAll ? callConfidence : undefined,
    callWeight: pageIsUnread || canMend ? odds.likely : undefined,
    toolWeights: {
      ...(showsAll && { read_file: odds.unlikely }),
      ...((showsAll || !tableName.test(inSight)) && { query_table: odds.unlikely }),
      ...(inSight.search(webAddresses) < 0 && { fetch_page: odds.unlikely }),
      ...(pageIsUnread && { fetch_page: odds.veryLikely }),
      rename_files: seesOnlyManyFiles ? odds.veryLikely : odds.veryUnlikely,
    },
    figures: queried ? [request, ...made.map(({ result }) => result.slice(0, 8000))].join("\n") : undefined,
    sources: [request, seen],
  };
}

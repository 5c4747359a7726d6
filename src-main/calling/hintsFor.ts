import { doneWord } from "../agent/contextBudget.ts";
import type { Hints } from "../agent/model.ts";
import type { Tool } from "../agent/tool.ts";
import type { Composed } from "./createComposer.ts";
import type { Evidence } from "./evidenceOf.ts";
import { notFound } from "./examples.ts";
import { entriesOf } from "./paddedList.ts";
import { destinationsOf, sourcesOf } from "./sourcesOf.ts";
import { uses } from "./techniques.ts";
import { calculator } from "./withSumsChecked.ts";
import { tableName, webAddresses, wordsOf } from "./words.ts";

/** Odds by which the state of the turn makes a choice likelier. They decide only where the model hesitates. */
const odds = { likely: 8, veryLikely: 50, unlikely: 0.05, veryUnlikely: 0.005 };

/** After results in tags, a model may go on with tags of its own making. */
const imitatedTag = "<";

/** From a tool's lead in likeness to the request: a tenth makes it about seven times as likely. */
const oddsOf = (lead: number): number => Math.min(odds.veryLikely, Math.exp(20 * lead));

/** What the turn's own items say about the next step. */
export function hintsFor(
  evidence: Evidence,
  tools: Tool[],
  { showsAll, favoured, request: { tools: inView } }: Composed,
): Hints {
  const { request, calls, seen, paths, mentions } = evidence;
  const made = calls.filter(({ step }) => step !== null);
  const latest = made.filter(({ step }) => step === made.at(-1)?.step);
  const succeeded = latest.length > 0 && latest.every(({ status }) => status === "ok");
  const wrote = succeeded && latest.every(({ effect }) => effect === "write");
  const expected = wrote ? doneWord : undefined;
  if (!uses("steering")) return { expected };

  const inSight = `${request}\n${seen}`;
  const pageIsUnread = calls.length === 0 && request.search(webAddresses) >= 0;
  const pageReaders = inView.filter(({ parameters }) => Object.hasOwn(parameters.properties ?? {}, "url"));
  const computed = succeeded && latest.every(({ tool }) => tool === "query_table" || tool === calculator);
  // A missing file is not to be mended by taking another.
  const canMend =
    made.length <= 3 && latest.some(({ status, result }) => status === "error" && !result.includes("does not exist"));
  const [only, another] = calls;
  const seesOnlyManyFiles = !another && only?.tool === "list_folder" && only.result.split("\n").length > 4;
  const namesUnseenFile = made.length === 0 && mentions.some(({ kind }) => kind === "newFile");
  const said = new Set(wordsOf(request.slice(0, 4000)));
  const hasNamedFile = paths.some((path) => {
    const name = wordsOf(path.replace(/^.*\/|\.\w+$/g, ""));
    return name.length > 0 && name.every((word) => said.has(word));
  });
  const hasFailed = calls.some(({ status }) => status !== "ok");
  // A question seldom brings a number or a name that is in no file.
  const bringsValue = mentions.some(({ kind }) => kind === "value");
  const doubtsCall =
    made.length === 0 && showsAll && !namesUnseenFile && !bringsValue && !tools.some((tool) => tool.server);
  const overlooked = made.some(({ server, effect }) => server || effect === "write") ? [] : favoured;
  const hasDestination = made.length === 0 && destinationsOf(evidence).length > 0;
  return {
    expected,
    unwanted: [expected ? imitatedTag : doneWord, ...(hasNamedFile && !hasFailed ? [notFound] : [])],
    doubtsCall,
    callWeight:
      pageIsUnread || canMend || (namesUnseenFile && calls.length > 0) ? odds.likely : oddsOf(overlooked[0]?.lead ?? 0),
    toolWeights: {
      ...(showsAll && { read_file: odds.unlikely }),
      ...((showsAll || !tableName.test(inSight)) && { query_table: odds.unlikely }),
      ...(inSight.search(webAddresses) < 0 && { fetch_page: odds.unlikely }),
      ...(pageIsUnread && pageReaders.length === 1 && { fetch_page: odds.veryLikely }),
      rename_files: seesOnlyManyFiles ? odds.veryLikely : odds.veryUnlikely,
    },
    firstToolWeights: {
      ...(overlooked[0] && { search_files: 1 / oddsOf(overlooked[0].lead) }),
      ...Object.fromEntries(overlooked.map(({ name, lead }) => [name, oddsOf(lead)])),
      ...(hasDestination && { rename_file: odds.unlikely }),
      ...(namesUnseenFile && calls.length > 0 && { write_file: odds.likely, copy_file: odds.likely }),
      ...(namesUnseenFile && showsAll && { search_files: odds.unlikely, list_folder: odds.unlikely }),
    },
    figures: computed ? [request, ...made.map(({ result }) => result.slice(0, 8000))].join("\n") : undefined,
    entries: succeeded && made.length === 1 ? entriesOf(latest[0]?.result ?? "") : undefined,
    ...sourcesOf(evidence, tools),
  };
}

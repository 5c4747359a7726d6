import { fileNames } from "../agent/lookUpText.ts";
import type { Hints, Source } from "../agent/model.ts";
import type { Tool } from "../agent/tool.ts";
import type { Evidence } from "./evidenceOf.ts";
import { nameOf, wordsOf } from "./words.ts";

/** These decide only where the model hesitates. */
const [likely, possible] = [12, 3];

/** It says where a setting is, and is not the line to change. */
const sectionHeading = /^\[.*\]\s*$/;

const isFolder = (path: string): boolean => path.endsWith("/");

/** A file name may have spaces, and only the model can tell where it begins. So each comes with the words before it too. */
function possibleFileNames(request: string): string[] {
  return [...request.matchAll(fileNames)].flatMap(({ 0: end, index }) => {
    const before = /(?:[\p{L}\p{N}_-]+ ){0,3}$/u.exec(request.slice(Math.max(0, index - 80), index))?.[0] ?? "";
    return (before + end).split(" ").map((_, at, words) => words.slice(at).join(" "));
  });
}

/** Where each file that was seen would lie in each folder that was seen. */
export function destinationsOf({ paths }: Evidence): string[] {
  return paths
    .filter(isFolder)
    .flatMap((folder) =>
      paths.filter((path) => !isFolder(path) && !path.startsWith(folder)).map((path) => folder + nameOf(path)),
    );
}

/** What arguments are likely to be copied from: the request, what was seen, and for the file tools, paths and lines. */
export function sourcesOf(evidence: Evidence, tools: Tool[]): Pick<Hints, "sources" | "parameters"> {
  const { request, seen, paths, pointers } = evidence;
  const lines = (list: string[], weight = likely): Source => ({ text: list.join("\n"), weight, wholeLines: true });
  const sources = [
    { text: request, weight: likely },
    { text: seen, weight: possible },
  ];
  const destinations = destinationsOf(evidence);
  const named = possibleFileNames(request.slice(0, 4000));
  const folders = paths.filter(isFolder);
  const inFolders = folders.flatMap((folder) => [folder, ...named.map((name) => folder + name)]);
  const beside = named.map((name) => (paths[0] ?? "").replace(/[^/]*$/, () => name));
  const files = [...paths.filter((path) => !isFolder(path)), ...named];
  // A folder beside files is where they go, and not what is moved.
  const subject =
    destinations.length > 0
      ? [lines(files)]
      : [lines([...files, ...inFolders]), { text: `${request}\n${seen}`, weight: possible }];
  const seenLines = seen.split("\n");
  const pointedLines = seenLines.filter(
    (line) => !sectionHeading.test(line) && wordsOf(line).some((word) => pointers.has(word)),
  );
  const parameters = tools
    .filter((tool) => tool.fileTool)
    .flatMap(({ name: tool, quotes }) => [
      { tool, name: "path", sources: subject },
      { tool, name: "from", sources: subject },
      {
        tool,
        name: "to",
        sources: [lines([...destinations, ...inFolders]), lines(folders[0] ? [] : beside, 2 * likely), ...sources],
      },
      ...(quotes
        ? [{ tool, name: quotes, sources: [lines(pointedLines, 2 * likely), lines(seenLines, possible)] }]
        : []),
    ]);
  return { sources, parameters };
}

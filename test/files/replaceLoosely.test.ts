import fc from "fast-check";
import { expect, test } from "vitest";
import { replaceLoosely } from "../../src-main/tools/files/replaceLoosely.ts";

const settings = { seed: 5, numRuns: 300 };
const gap = fc.constantFrom(" ", "  ", "\t", "\n", "\r\n  ");
const symbols = fc.string({ unit: fc.constantFrom(..."\\^$.*+?()[]{}|/-&1é𠮷"), maxLength: 4 });
/** The words of a passage differ by their number, and each is followed by its own spacing. */
const passage = fc
  .array(fc.record({ symbols, gap, isChanged: fc.boolean() }), { minLength: 1, maxLength: 6 })
  .map((parts) => parts.map((part, at) => ({ ...part, word: `W${at}${part.symbols}`, fresh: `$&n${at}` })));
const inFile = (parts, wordOf) => `Top\n${parts.map((part) => wordOf(part) + part.gap).join("")}End`;
const asQuoted = (parts, wordOf) => parts.map((part) => wordOf(part).toLowerCase()).join(" ");
const old = ({ word }) => word;
const changed = ({ word, fresh, isChanged }) => (isChanged ? fresh : word);

test("all but the changed words keep the file's own spacing and letter case", () => {
  const property = fc.property(passage, (parts) => {
    const result = replaceLoosely(inFile(parts, old), asQuoted(parts, old), asQuoted(parts, changed));
    expect(result).toBe(inFile(parts, changed));
  });
  fc.assert(property, settings);
});

test("a quote applies just when it is there once, overlaps counted and symbols taken literally", () => {
  const word = fc.constantFrom("a", "A", "a", "b", ".", "a*", "a|b", "[ab]", "\\w", "(a)");
  const words = (maxLength) =>
    fc.array(fc.tuple(word, gap), { maxLength }).map((pairs) => `\n${pairs.flat().join("")}`);
  const plain = (text) => text.trim().toLowerCase().replace(/\s+/g, " ");
  const property = fc.property(words(8), words(2), (text, quote) => {
    const first = plain(text).indexOf(plain(quote));
    const isThereOnce = plain(quote) !== "" && first !== -1 && first === plain(text).lastIndexOf(plain(quote));
    const result = replaceLoosely(text, quote, "new");
    expect(result && plain(result)).toBe(isThereOnce ? plain(text).replace(plain(quote), "new") : undefined);
  });
  const examples = [
    ["a a a", "A A"],
    ["a b", "\t"],
  ];
  fc.assert(property, { ...settings, examples });
});

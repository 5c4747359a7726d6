import { expect, test } from "vitest";
import { entriesOf, padsList } from "../../src-main/calling/paddedList.ts";

test.each([
  ['[{"id": 7, "title": "Rope frays"}, "Mast"]', ["Rope frays", "Mast"]],
  ['[{"name": "Soup", "steps": ["chop", "boil"]}]', undefined],
  ["[]", undefined],
  ["Rope frays", undefined],
])("the entries of %s", (result, entries) => {
  expect(entriesOf(result)).toEqual(entries);
});

test.each([
  ['They are:\n1. "rope frays"\n2. Mast\n3', true],
  ["1. Rope frays\n   - open\n2. Mast\n\n4", true],
  ["1. Rope frays\n2", false],
  ["1. Number: 7\n2. Title: Rope frays\n3", false],
  ["1. Rope frays\n2. Mast\n\nWhat to do:\n1. Splice\n2. Sand\n3", false],
  ["Rope frays and Mast:\n3", false],
])("%j begins an item too many: %s", (answer, expected) => {
  expect(padsList(["Rope frays", "Mast"], answer)).toBe(expected);
});

import { rename } from "node:fs/promises";
import { expect, test, vi } from "vitest";
import { moveEntry } from "../../src-main/tools/undo/safeWrites.ts";
import { filesIn } from "../support/scratchFolder.ts";
import { approve, testWorkstation } from "../support/testWorkstation.ts";

vi.mock("../../src-main/tools/undo/safeWrites.ts", { spy: true });

const files = { "d/a_1.txt": "1", "d/a_2.txt": "2", "d/a_3.txt": "3" };
const renameAll = ["rename_files", { path: "d", find: "a_", replace: "b_" }];
const list = ["list_folder", { path: "d" }];
const renamed = (number) => `Renamed d/a_${number}.txt to d/b_${number}.txt.`;

test("the record of a bulk rename counts each file", async () => {
  const desk = await testWorkstation({ files, script: [[renameAll], "Done."] });
  const { statuses, record } = await desk.turn("Go on.", approve);
  expect([statuses, record.changes]).toEqual([["ok"], [1, 2, 3].map(renamed)]);
});

test("a bulk rename that stops part way is a failure, whose changes are recorded and can be undone", async () => {
  const desk = await testWorkstation({ files, script: [[list], [renameAll], [list], "One is left."] });
  vi.mocked(moveEntry)
    .mockImplementationOnce(rename)
    .mockImplementationOnce(rename)
    .mockRejectedValueOnce(new Error("The disk is full."));
  const { statuses, record } = await desk.turn("Go on.", approve);
  expect(statuses).toEqual(["ok", "error", "ok"]);
  expect(desk.model.requests[2].messages.at(-1)).toMatchObject({
    failed: true,
    text: expect.stringMatching(/2 of 3 done.*a_3\.txt.*The disk is full/),
  });
  expect(record.changes).toEqual([1, 2].map(renamed));
  expect(filesIn(desk.folder)).toEqual({ "d/b_1.txt": "1", "d/b_2.txt": "2", "d/a_3.txt": "3" });

  await desk.invoke("turns.undo", { conversation: desk.conversation });
  expect(filesIn(desk.folder)).toEqual(files);
});

import { expect, test } from "vitest";
import { Pace } from "../../src-main/models/local/pace.ts";

async function paceOf(millisecondsPerToken, tokens = 1000) {
  let clock = 0;
  const pace = new Pace(() => clock);
  for (const [work, each] of Object.entries(millisecondsPerToken)) {
    await pace.time(work, tokens, async () => {
      clock += each * tokens;
    });
  }
  return pace;
}

const disk = { save: 0.3, load: 0.05 };

test("a CPU saves and loads a long state even for a few hundred tokens", async () => {
  const pace = await paceOf({ ...disk, evaluate: 15 });
  expect([pace.pays("save", 4000, 300), pace.pays("load", 4000, 40)]).toEqual([true, true]);
});

test("a quick GPU evaluates again, unless loading spares most of the state", async () => {
  const pace = await paceOf({ ...disk, evaluate: 0.1 });
  expect([pace.pays("save", 4000, 4000), pace.pays("load", 4000, 300)]).toEqual([false, false]);
  expect(pace.pays("load", 4000, 3000)).toBe(true);
});

test("the disk is used until both it and a long batch have been timed", async () => {
  for (const pace of [await paceOf(disk), await paceOf({ evaluate: 0.1 }), await paceOf({ ...disk, evaluate: 0.1 }, 8)])
    expect(pace.pays("save", 4000, 300)).toBe(true);
});

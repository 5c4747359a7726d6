export const techniques = [
  "look-ups",
  "follow-ups",
  "examples",
  "steering",
  "reconsidering",
  "reminders",
  "checked-sums",
  "checked-claims",
  "made-up-values",
  "restating",
  "forcing",
  "guessing",
] as const;

/** `npm run eval -- --without` switches techniques off through the environment, to measure what each adds. */
export function uses(technique: (typeof techniques)[number]): boolean {
  return !process.env.DESKHAND_WITHOUT?.split(",").includes(technique);
}

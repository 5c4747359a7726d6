import type { Plan, Tool } from "../../agent/tool.ts";
import { openJobWorker } from "../jobs/openJobWorker.ts";
import { textParameters } from "./textParameters.ts";

/** The calculator and the clock. */
export function generalTools(): Tool[] {
  const calculate = openJobWorker<{ expression: string }, string>("calculator", import.meta.url);
  return [
    {
      name: "calculate",
      server: null,
      description: "Calculate an arithmetic expression, a percentage or a unit conversion exactly.",
      parameters: textParameters({ expression: "For example (12.5 + 3) * 4, or 5 km to mile" }),
      plan: async (input): Promise<Plan> => {
        const expression = String(input.expression);
        return {
          arguments: { expression },
          effect: "read",
          preview: { title: `Calculate ${expression}` },
          fingerprint: expression,
          run: async ({ signal }) => ({
            text: await calculate({ expression }, { what: "The calculation", seconds: 30, signal }),
          }),
        };
      },
    },
    {
      name: "current_date",
      server: null,
      description: "Get today's date, the day of the week and the current time.",
      parameters: textParameters({}),
      plan: async (): Promise<Plan> => ({
        arguments: {},
        effect: "read",
        preview: { title: "Look up the date and time" },
        fingerprint: "",
        run: async () => ({ text: describeNow() }),
      }),
    },
  ];
}

function describeNow(): string {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  const inWords = now.toLocaleDateString("en-US", { dateStyle: "full" });
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return `Today is ${inWords} (${local.slice(0, 10)}). The time is ${local.slice(11, 16)} (${timeZone}).`;
}

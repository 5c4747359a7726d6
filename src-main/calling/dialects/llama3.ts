import type { Dialect } from "./dialect.ts";
import { jsonCall } from "./jsonCall.ts";

export const llama3: Dialect = {
  name: "Llama 3",
  speaks: (template) => template.includes("<|start_header_id|>ipython"),
  opener: '{"name":',
  opensOnlyAtStart: true,
  calls: (tools) => jsonCall(tools, "parameters"),
  oneCallPerMessage: true,
  // A date at the top would make every saved prompt stale at midnight.
  patchTemplate: (template) => template.replace("strftime_now is defined", "false"),
};

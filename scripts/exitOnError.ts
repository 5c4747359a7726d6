import { messageOf } from "../src-main/protocol/errors.ts";
import { say } from "./runtime/steps.js";

// A script that imports this ends with the cause of its failure instead of a stack.
process.on("uncaughtException", (error) => {
  say(messageOf(error));
  process.exit(1);
});

import { readFileSync } from "node:fs";

export function readJson<Value>(path: string): Value {
  return JSON.parse(readFileSync(path, "utf8"));
}

export function readJsonLines<Value>(path: string): Value[] {
  const lines = readFileSync(path, "utf8").split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}

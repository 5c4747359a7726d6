import { join } from "node:path";
import { ServerProblem } from "../ServerProblem.ts";
import { isProgram } from "./findProgram.ts";

const browsers = ["google-chrome-stable", "google-chrome", "chromium", "chromium-browser"];
const macBrowsers = ["Google Chrome", "Chromium"].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);

/** Variables without which two common servers would write beside their own code, or want a display. */
export function knownServerDefaults(
  words: string[],
  place: { home: string; path: string[]; confined: boolean },
): Record<string, string> {
  const line = words.join(" ");
  if (/server-memory\b/.test(line)) return { MEMORY_FILE_PATH: join(place.home, "memory.jsonl") };
  if (!/@playwright\/mcp\b/.test(line)) return {};
  const defaults = {
    PLAYWRIGHT_MCP_HEADLESS: "true",
    PLAYWRIGHT_MCP_ISOLATED: "true",
    PLAYWRIGHT_MCP_OUTPUT_DIR: join(place.home, "output"),
    // The browser's own sandbox cannot start as root, nor everywhere inside ours.
    PLAYWRIGHT_MCP_SANDBOX: String(!place.confined && process.getuid?.() !== 0),
  };
  if (/--(executable-path|browser|cdp-endpoint|extension)\b/.test(line)) return defaults;
  const browser = [...macBrowsers, ...browsers.flatMap((name) => place.path.map((folder) => join(folder, name)))].find(
    isProgram,
  );
  if (!browser)
    throw new ServerProblem("Neither Chrome nor Chromium was found.", "Install one of them, then restart this server.");
  return { ...defaults, PLAYWRIGHT_MCP_EXECUTABLE_PATH: browser };
}

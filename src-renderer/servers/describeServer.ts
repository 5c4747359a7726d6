import type { ServerConfig, ServerStatus } from "../../src-main/protocol/servers.ts";
import { formatCount } from "../controls/format.ts";

export function describeServer({ state, tools }: ServerStatus): { text: string; tone: string } {
  return {
    off: { text: "Off", tone: "" },
    installing: { text: "Installing…", tone: "accent" },
    starting: { text: "Starting…", tone: "accent" },
    "needs-sign-in": { text: "Needs sign-in", tone: "caution" },
    ready: { text: `Ready, ${formatCount(tools.length, "tool")}`, tone: "good" },
    failed: { text: "Failed", tone: "bad" },
  }[state];
}

/** This preset is given the user's own grants, whatever its config lists. */
export const readsAllGrants = ({ preset }: ServerConfig): boolean => preset === "filesystem";

export function describeFileAccess({ config, confinement }: ServerStatus): string | undefined {
  if (confinement !== "confined") return confinement === "unconfined" ? "All of yours" : undefined;
  const folders = [...(readsAllGrants(config) ? ["Every granted folder"] : []), ...config.access.folders];
  return folders.length > 0
    ? `${folders.join(", ")} (${config.access.write ? "read and write" : "read only"})`
    : "None of yours";
}

/** What will run, or be contacted, with the bounds of each argument plain to see. */
export function commandOf({ transport }: ServerConfig): string {
  if (transport.type !== "stdio") return transport.url;
  return [transport.command, ...transport.args]
    .map((word) => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word)))
    .join(" ");
}

import type { Command } from "commander";
import { messageOf } from "../protocol/errors.ts";
import type { Finding } from "../protocol/models.ts";

export function addDoctorCommand(program: Command): void {
  program
    .command("doctor")
    .description("say what works here and how to mend what does not")
    .option("--json", "print the findings as JSON")
    .option("--fetch-embedder", "first download the embedding model, if it is missing")
    .action(async ({ json, fetchEmbedder }: { json?: boolean; fetchEmbedder?: boolean }) => {
      if (fetchEmbedder) await (await import("../workstation/fetchEmbedder.ts")).fetchEmbedder();
      const findings = await examine().catch((error): Finding[] => [
        { subject: "Data folder", state: "broken", detail: messageOf(error) },
      ]);
      console.log(json ? JSON.stringify(findings) : findings.map(formatFinding).join("\n"));
      if (findings.some(({ state }) => state === "broken")) process.exitCode = 1;
    });
}

async function examine(): Promise<Finding[]> {
  const { openWorkstation } = await import("../workstation/openWorkstation.ts");
  const workstation = openWorkstation();
  try {
    return await workstation.invoke("app.doctor", {});
  } finally {
    await workstation.close();
  }
}

function formatFinding({ state, subject, detail, remedy }: Finding): string {
  const margin = 9;
  return `${state.padEnd(margin)}${subject}: ${detail}${remedy ? `\n${" ".repeat(margin)}${remedy}` : ""}`;
}

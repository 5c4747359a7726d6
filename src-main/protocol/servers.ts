import { z } from "zod";

const strings = z.record(z.string(), z.string());

export const oauthSchema = z.object({
  clientId: z.string().optional(),
  clientSecret: z.string().optional(),
  clientMetadataUrl: z.string().optional(),
  callbackPort: z.number().int().min(1).max(65535).optional(),
});

/** One MCP server. Secret values leave the main process only as `hiddenSecret`; saving that back keeps the value. */
export const serverConfigSchema = z.object({
  name: z.string().min(1).max(100),
  enabled: z.boolean(),
  transport: z.discriminatedUnion("type", [
    z.object({
      type: z.literal("stdio"),
      command: z.string().min(1),
      args: z.array(z.string()),
      env: strings,
      cwd: z.string().optional(),
    }),
    z.object({
      type: z.enum(["http", "sse"]),
      url: z.string(),
      headers: strings,
      /** For an authorization server that does not register clients by itself. */
      oauth: oauthSchema.optional(),
    }),
  ]),
  /** What a local server may reach. */
  access: z.object({ confined: z.boolean(), folders: z.array(z.string()), write: z.boolean(), network: z.boolean() }),
  /** The preset that this server was made from. */
  preset: z.string().optional(),
});
export type ServerConfig = z.infer<typeof serverConfigSchema>;
export const hiddenSecret = "••••••••";

export type ServerTool = {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
  enabled: boolean;
  approximateTokens: number;
  markedRead: boolean;
  /** The server's own claim. A tool that declares that it writes cannot be marked. */
  hint: "reads" | "writes" | "none";
  /** A diff of the definition, when a change to it removed the mark. */
  change?: string;
};

export type ServerPrompt = {
  name: string;
  description: string;
  arguments: { name: string; description: string; required: boolean }[];
};

export type ServerResource = { uri: string; name: string; description: string };

export type Problem = { cause: string; remedy: string };

export type ServerStatus = {
  config: ServerConfig;
  state: "off" | "installing" | "starting" | "needs-sign-in" | "ready" | "failed";
  /** How it really runs, whatever the config wishes. */
  confinement: "confined" | "unconfined" | "remote";
  problem?: Problem;
  /** Things that work only in part: a malformed tool left out, a list cut at its limit. */
  warnings: string[];
  tools: ServerTool[];
  prompts: ServerPrompt[];
  resources: ServerResource[];
};

export type ServerPreset = {
  id: string;
  title: string;
  description: string;
  /** Ready to save once the values that `needs` names are filled into its `env`. */
  config: ServerConfig;
  needs: { env: string; label: string; secret: boolean }[];
};

export type ServerEnvironment = {
  secretsKeptIn: "keyring" | "file";
  /** Set where local servers cannot be confined. */
  confinementProblem?: Problem;
  presets: ServerPreset[];
};

/** A server's question to the user: a form to fill, or a page to visit. */
export type Question = { id: string; server: string; message: string } & (
  | { mode: "form"; schema: Record<string, unknown> }
  | { mode: "url"; url: string }
);

export const questionReplySchema = z.object({
  action: z.enum(["accept", "decline", "cancel"]),
  content: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())])).optional(),
});
export type QuestionReply = z.infer<typeof questionReplySchema>;

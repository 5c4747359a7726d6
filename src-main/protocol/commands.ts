import { z } from "zod";
import { type Conversation, conversationSettingsSchema, type SearchHit, toolChoiceSchema } from "./conversations.ts";
import type { Snapshot } from "./events.ts";
import { type Attachment, argumentsSchema, attachmentSchema, type CallItem, type Item } from "./items.ts";
import { type Finding, type ModelCheck, type ModelLibrary, modelChoiceSchema } from "./models.ts";
import { type AnsweredApproval, answerSchema, grantSchema, type UndoOutcome } from "./permissions.ts";
import { questionReplySchema, type ServerConfig, type ServerEnvironment, serverConfigSchema } from "./servers.ts";
import { searchProviderSchema } from "./web.ts";

type Command<Input, Output> = { input: Input; output?: Output };

/** Declares a command's result type; its input is validated by the schema. */
function returning<Output = void>(): <Shape extends z.ZodRawShape>(
  shape: Shape,
) => Command<z.ZodObject<Shape>, Output> {
  return (shape) => ({ input: z.object(shape) });
}

const conversation = z.string();
const server = z.string();
const requestText = z.string().max(1_000_000, "A message can hold at most 1,000,000 characters.");

export const commands = {
  "app.snapshot": returning<Snapshot>()({}),
  "app.doctor": returning<Finding[]>()({}),

  /** `before` is the `updatedAt` of the last one seen. */
  "conversations.list": returning<Conversation[]>()({ before: z.number().optional() }),
  "conversations.search": returning<SearchHit[]>()({ query: z.string() }),
  "conversations.create": returning<Conversation>()(conversationSettingsSchema.partial().shape),
  /** The newest page of items, oldest first; `before` is an item's id. */
  "conversations.open": returning<{ conversation: Conversation; items: Item[]; hasEarlier: boolean }>()({
    conversation,
    before: z.string().optional(),
  }),
  "conversations.update": returning()({ conversation, changes: conversationSettingsSchema.partial() }),
  "conversations.delete": returning()({ conversation }),
  /** A new conversation that holds the turns before `turn`. The original is kept. */
  "conversations.branch": returning<Conversation>()({ conversation, turn: z.string() }),
  "conversations.export": returning<string>()({ conversation, format: z.enum(["markdown", "json"]) }),

  /** Returns once the turn has started; events report the rest. */
  "turns.start": returning<{ turn: string }>()({
    conversation,
    text: requestText.min(1, "The message is empty."),
    attachments: z.array(attachmentSchema).default([]),
    toolChoice: toolChoiceSchema.default("auto"),
    thinking: z.boolean().default(false),
  }),
  "turns.stop": returning()({ conversation }),
  /** Lets the model read ahead while the user types. */
  "turns.prepare": returning()({ conversation: conversation.optional(), draft: requestText }),
  /** Without `turn`, the latest turn that changed files. */
  "turns.undo": returning<UndoOutcome>()({
    conversation,
    turn: z.string().optional(),
    force: z.boolean().default(false),
  }),
  /** The exact prompt that a step was given. */
  "steps.prompt": returning<string>()({ step: z.string() }),

  "approvals.answer": returning()({ id: z.string(), answer: answerSchema }),
  "approvals.history": returning<AnsweredApproval[]>()({}),
  "grants.add": returning()(grantSchema.shape),
  /** Copies the sample folder to the user's documents and grants it. */
  "grants.addSample": returning()({}),
  "grants.revoke": returning()({ path: z.string() }),
  /** Granted files whose names fit, for @ mentions. */
  "files.suggest": returning<string[]>()({ query: z.string() }),
  /** The tools that can be pinned; `name` is what `toolChoice` takes, and `tool` the tool's own name. */
  "tools.list": returning<{ name: string; tool: string; server: string | null }[]>()({
    conversation: conversation.optional(),
  }),
  /** Runs one MCP tool through the gate, outside any turn. */
  "tools.try": returning<CallItem>()({ server, tool: z.string(), arguments: argumentsSchema }),

  "web.searchProvider": returning<z.infer<typeof searchProviderSchema>>()({}),
  "web.setSearchProvider": returning()({ provider: searchProviderSchema, apiKey: z.string().optional() }),

  "servers.environment": returning<ServerEnvironment>()({}),
  /** Reads pasted JSON. Nothing is saved or started. */
  "servers.parse": returning<ServerConfig[]>()({ json: z.string() }),
  /** The servers that other apps on this machine have configured. Nothing is saved or started. */
  "servers.discover": returning<{ app: string; servers: ServerConfig[] }[]>()({}),
  /** Adds a server, or changes the one named `replaces`, and starts it if it is enabled. */
  "servers.save": returning()({ config: serverConfigSchema, replaces: server.optional() }),
  "servers.remove": returning()({ server }),
  "servers.restart": returning()({ server }),
  "servers.signIn": returning()({ server }),
  "servers.export": returning<string>()({}),
  "servers.log": returning<string[]>()({ server }),
  "servers.setTool": returning()({
    server,
    tool: z.string(),
    enabled: z.boolean().optional(),
    markedRead: z.boolean().optional(),
  }),
  "servers.readResource": returning<Attachment>()({ server, uri: z.string() }),
  "servers.getPrompt": returning<string>()({ server, prompt: z.string(), arguments: z.record(z.string(), z.string()) }),
  "questions.reply": returning()({ id: z.string(), reply: questionReplySchema }),

  "models.library": returning<ModelLibrary>()({}),
  "models.choose": returning()({ choice: modelChoiceSchema, apiKey: z.string().optional() }),
  /** Returns once started. The model is chosen when it arrives, if none is yet. */
  "models.download": returning()({ uri: z.string() }),
  "models.cancelDownload": returning()({ uri: z.string() }),
  "models.check": returning<ModelCheck>()({}),
  "models.serve": returning()({ on: z.boolean() }),
  "models.clearCache": returning()({}),
};

export type CommandName = keyof typeof commands;
export type CommandInput<Name extends CommandName> = z.input<(typeof commands)[Name]["input"]>;
export type CommandOutput<Name extends CommandName> =
  (typeof commands)[Name] extends Command<unknown, infer Output> ? Output : never;

/** Validates and runs a command. It rejects with an error whose message is fit to show. */
export type Invoke = <Name extends CommandName>(name: Name, input: CommandInput<Name>) => Promise<CommandOutput<Name>>;

export type Handlers<Names extends CommandName = CommandName> = {
  [Name in Names]: (
    input: z.output<(typeof commands)[Name]["input"]>,
  ) => CommandOutput<Name> | Promise<CommandOutput<Name>>;
};

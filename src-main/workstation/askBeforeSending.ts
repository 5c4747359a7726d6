import type { Model } from "../agent/model.ts";
import type { Parts } from "./parts.ts";

type Options = {
  conversation: string;
  hasHistory: boolean;
  /** Must abort the turn. */
  onRefused(reason: string): void;
};

/** Keeps a conversation's history and file content from a model on another machine until the user has said yes. */
export function askBeforeSending(
  { store, approvals, models }: Parts,
  model: Model,
  { conversation, hasHistory, onRefused }: Options,
): Model {
  if (model.onThisMachine) return model;
  const { choice } = models.status();
  const destination = choice?.type === "endpoint" ? new URL(choice.url).origin : model.name;

  async function ensureConsent(signal: AbortSignal): Promise<void> {
    const isPrivate = hasHistory || store.conversations.holdsFileContent(conversation);
    if (!isPrivate || store.permissions.hasConsent(conversation, destination)) return;
    const answer = await approvals.ask(
      {
        conversation,
        call: null,
        tool: "send_to_model",
        server: null,
        arguments: { model: model.name, destination },
        preview: {
          title: `Send this conversation to ${model.name}`,
          detail: `Its messages, and whatever it reads from your files, now and later, go to this model at ${destination}.`,
        },
        reason: "This model is not on this machine.",
        undoable: false,
      },
      signal,
    );
    if (answer?.decision === "approve") return store.permissions.recordConsent(conversation, destination);
    if (answer) onRefused(`You chose not to send this conversation to ${destination}. Choose a local model to go on.`);
    throw new Error("The conversation was not sent.");
  }

  // There is no `prepare`: it would send what the user has not yet sent.
  return {
    name: model.name,
    onThisMachine: false,
    contextSize: () => model.contextSize(),
    async generate(request, onDelta, signal) {
      await ensureConsent(signal);
      return model.generate(request, onDelta, signal);
    },
  };
}

import type { Emit } from "../protocol/events.ts";
import type { Answer, AnsweredApproval, Approval } from "../protocol/permissions.ts";

export type ApprovalRequest = Omit<Approval, "id">;

export type WaitingApprovals = {
  /**
   * Questions asked in the same tick are announced together. An abort withdraws the question: there is no answer.
   * Rejects when the answer cannot be recorded.
   */
  ask(request: ApprovalRequest, signal: AbortSignal): Promise<Answer | undefined>;
  /** Throws unless the question is still waiting, so an answer is good once. */
  answer(id: string, answer: Answer): void;
  list(): Approval[];
};

export function waitingApprovals(emit: Emit, record: (answered: AnsweredApproval) => void): WaitingApprovals {
  const waiting = new Map<string, { approval: Approval; settle(answer?: Answer): void }>();
  const unannounced: Approval[] = [];

  function announce(): void {
    const approvals = unannounced.splice(0).filter(({ id }) => waiting.has(id));
    if (approvals.length > 0) emit({ type: "approvals.asked", approvals });
  }

  return {
    async ask(request, signal) {
      if (signal.aborted) return undefined;
      const approval = { id: crypto.randomUUID(), ...request };
      const answer = await new Promise<Answer | undefined>((resolve) => {
        const withdraw = (): void => settle();
        function settle(given?: Answer): void {
          signal.removeEventListener("abort", withdraw);
          waiting.delete(approval.id);
          emit({ type: "approval.resolved", id: approval.id });
          resolve(given);
        }
        signal.addEventListener("abort", withdraw);
        waiting.set(approval.id, { approval, settle });
        unannounced.push(approval);
        queueMicrotask(announce);
      });
      if (!answer) return undefined;
      const { conversation, tool, server, preview } = request;
      const note = answer.decision === "deny" ? answer.note : undefined;
      const { decision } = answer;
      record({ conversation, tool, server, title: preview.title, decision, note, answeredAt: Date.now() });
      return answer;
    },
    answer(id, answer) {
      const question = waiting.get(id);
      if (!question) throw new Error("This question is no longer waiting for an answer.");
      question.settle(answer);
    },
    list: () => [...waiting.values()].map(({ approval }) => approval),
  };
}

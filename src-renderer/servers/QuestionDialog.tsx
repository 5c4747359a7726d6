import { Plug } from "lucide-react";
import type { ReactNode } from "react";
import { isOpenableLink } from "../../src-main/protocol/isOpenableLink.ts";
import type { Question, QuestionReply } from "../../src-main/protocol/servers.ts";
import { Callout } from "../controls/Callout.tsx";
import { Dialog } from "../controls/Dialog.tsx";
import { Form } from "../controls/Form.tsx";
import { SchemaForm } from "../controls/SchemaForm.tsx";
import { useArmed } from "../controls/useArmed.ts";
import { Visible } from "../controls/Visible.tsx";
import { invoke } from "../state/invoke.ts";
import { useStore } from "../state/store.ts";

export function QuestionDialog(): ReactNode {
  const question = useStore(({ questions }) => questions[0]);
  return question && <OneQuestion key={question.id} question={question} />;
}

function OneQuestion({ question }: { question: Question }): ReactNode {
  const { id, server, message } = question;
  const isArmed = useArmed(id);
  const reply = (reply: QuestionReply): Promise<void> => invoke("questions.reply", { id, reply });
  const decline = (
    <button type="button" disabled={!isArmed} onClick={() => reply({ action: "decline" })}>
      Decline
    </button>
  );
  return (
    <Dialog
      caption={
        <>
          <Plug /> A question from an MCP server
        </>
      }
      title={<Visible text={server} />}
      onClose={() => reply({ action: "cancel" })}
    >
      <p>
        <Visible text={message} isProse />
      </p>
      {question.mode === "form" ? (
        <SchemaForm
          schema={question.schema}
          submit="Send to the server"
          isDisabled={!isArmed}
          otherActions={decline}
          onSubmit={(content) => reply({ action: "accept", content: content as QuestionReply["content"] })}
        />
      ) : (
        <Form
          submit="Open in the browser"
          isDisabled={!isArmed || !isOpenableLink(question.url)}
          otherActions={decline}
          onSubmit={() => reply({ action: "accept" })}
        >
          <p className="detail">
            <Visible text={question.url} />
          </p>
          {!isOpenableLink(question.url) && (
            <Callout tone="warning">This is not a web address, so Deskhand will not open it.</Callout>
          )}
        </Form>
      )}
    </Dialog>
  );
}

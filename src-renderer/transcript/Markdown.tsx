import { isValidElement, memo, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { Code } from "../controls/Code.tsx";
import { Link } from "../controls/Link.tsx";
import { Scroller } from "../controls/Scroller.tsx";

/** The page's own title is its only first-level heading. */
const Heading = ({ children }: { children?: ReactNode }): ReactNode => <h2>{children}</h2>;

const components: Components = {
  a: Link,
  h1: Heading,
  h3: Heading,
  // Loading an image would tell its server what the model put into the address.
  img: ({ alt, src }) => <span className="muted">[Image not loaded: {[alt, src].filter(Boolean).join(", ")}]</span>,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  pre: ({ children }) => (
    <Code
      text={isValidElement<{ children?: string }>(children) ? (children.props.children ?? "").replace(/\n$/, "") : ""}
    />
  ),
  table: ({ children }) => (
    <Scroller className="table">
      <table>{children}</table>
    </Scroller>
  ),
};

/** HTML comes out as text. Addresses pass unchanged, since `Link` decides what can be opened. */
export const Markdown = memo(
  ({ text }: { text: string }): ReactNode => (
    <ReactMarkdown remarkPlugins={[remarkGfm]} components={components} urlTransform={String}>
      {text}
    </ReactMarkdown>
  ),
);

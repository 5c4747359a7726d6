import { compile } from "html-to-text";

const cellStart = "\u{F0000}";
const cellEnd = "\u{F0001}";

const convert = compile({
  wordwrap: false,
  limits: { maxInputLength: Number.POSITIVE_INFINITY },
  formatters: {
    cell: (element, walk, builder) => {
      builder.addInline(cellStart);
      walk(element.children, builder);
      builder.addInline(cellEnd);
    },
  },
  selectors: [
    { selector: "a", options: { ignoreHref: true } },
    { selector: "tr", format: "block", options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
    ...["td", "th"].map((selector) => ({ selector, format: "cell" })),
    ...["dt", "dd", "caption", "figcaption"].map((selector) => ({ selector, format: "block" })),
    ...["img", "svg", "script", "style", "template", "[hidden]"].map((selector) => ({ selector, format: "skip" })),
    ...[1, 2, 3, 4, 5, 6].map((level) => ({ selector: `h${level}`, options: { uppercase: false } })),
  ],
});

/** Plain text with a paragraph or a table row on each line. Nothing that the page refers to is loaded. */
export function htmlText(html: string): string {
  return convert(html)
    .replace(
      /\u{F0000}([^\u{F0000}\u{F0001}]*)\u{F0001}/gu,
      (_, cell: string) => `${cellStart}${cell.replace(/\s+/g, " ").trim()}${cellEnd}`,
    )
    .replace(/\u{F0001} ?\u{F0000}/gu, " | ")
    .replace(/[\u{F0000}\u{F0001}]/gu, "")
    .replace(/\n{3,}/g, "\n\n")
    .normalize()
    .trim();
}

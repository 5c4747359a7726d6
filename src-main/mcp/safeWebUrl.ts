/** A server's URL, if it may be handed to the system's browser. Any other scheme could start a program. */
export function safeWebUrl(text: string): string {
  const url = URL.parse(text);
  if (url?.protocol === "https:" || url?.protocol === "http:") return url.href;
  throw new Error(`The server asked to open ${text.slice(0, 200)}, which is not a web page. It was not opened.`);
}

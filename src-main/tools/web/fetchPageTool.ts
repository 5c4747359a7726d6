import { STATUS_CODES } from "node:http";
import { NeedsApproval, type Plan, type Tool, type ToolResult } from "../../agent/tool.ts";
import { textParameters } from "../general/textParameters.ts";
import { openJobWorker } from "../jobs/openJobWorker.ts";
import { download } from "./download.ts";
import type { PageJob, PageText } from "./page.worker.ts";

const maxRedirects = 10;

export function fetchPageTool(): Tool {
  const readPage = openJobWorker<PageJob, PageText>("page", import.meta.url);

  function planFetch(url: URL, redirects: number): Plan {
    return {
      arguments: { url: url.href },
      effect: "send",
      preview: { title: `Fetch a page from ${url.host}`, detail: url.href },
      fingerprint: url.href,
      run: ({ signal }) => fetchPage(url, redirects, signal),
    };
  }

  async function fetchPage(url: URL, redirects: number, signal: AbortSignal): Promise<ToolResult> {
    const { status, headers, bytes } = await download(url, signal);
    const location = headers.get("location");
    if (location && status >= 300 && status < 400) {
      if (redirects === maxRedirects) throw new Error(`The page redirected more than ${maxRedirects} times.`);
      const next = webAddress(location, url);
      // Another port is another service, and a step down to http would expose the address.
      if (next.host === url.host && (next.protocol === url.protocol || next.protocol === "https:")) {
        return fetchPage(next, redirects + 1, signal);
      }
      throw new NeedsApproval(`${url.origin} redirects to ${next.origin}.`, planFetch(next, redirects + 1));
    }
    if (status >= 300) throw new Error(`${url.href} answered ${status} (${STATUS_CODES[status] ?? "error"}).`);
    const job = { bytes, contentType: headers.get("content-type") ?? "text/html", url: url.href };
    const { title, text } = await readPage(job, { what: "Reading the page", seconds: 60, signal });
    return {
      text: title && !text.startsWith(title) ? `${title}\n\n${text}` : text,
      display: [{ type: "link", uri: url.href, title: title || url.href }],
    };
  }

  return {
    name: "fetch_page",
    server: null,
    description: "Open a web page by its URL and read its text.",
    parameters: textParameters({ url: "The page's address" }),
    plan: async (input) => {
      const text = String(input.url).trim();
      return planFetch(webAddress(/^[\w-]+(\.[\w-]+)+(:\d+)?([/?]|$)/.test(text) ? `https://${text}` : text), 0);
    },
  };
}

function webAddress(text: string, base?: URL): URL {
  const url = URL.parse(text, base?.href);
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new Error(`Only http:// and https:// addresses can be fetched, not ${text}`);
  }
  if (url.username || url.password) throw new Error("An address with a user name or password in it is not fetched.");
  return url;
}

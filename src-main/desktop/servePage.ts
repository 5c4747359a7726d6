/// <reference types="electron-vite/node" />
import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { protocol, session } from "electron";

/** A build holds no trace of this, so no environment variable can give another page the bridge. */
const devServer = import.meta.env.DEV ? process.env.ELECTRON_RENDERER_URL : undefined;
export const pageUrl = devServer ? `${devServer}/` : "app://deskhand/index.html";

const contentTypes: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const contentPolicy =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/** Must run before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: "app", privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Gives the page its own built files, and nothing else: no network, no other file, no permission. */
export function servePage(): void {
  const { defaultSession } = session;
  defaultSession.protocol.handle("app", async ({ url }) => {
    // The URL parser has resolved every "..", and the path is never decoded.
    const file = join(import.meta.dirname, "../renderer", new URL(url).pathname);
    return new Response(await readFile(file), {
      headers: {
        "content-type": contentTypes[extname(file)] ?? "text/plain",
        "content-security-policy": contentPolicy,
      },
    });
  });
  defaultSession.webRequest.onBeforeRequest(({ url }, respond) =>
    respond({
      cancel: !/^(app|data|devtools):/.test(url) && !(devServer && url.replace(/^ws/, "http").startsWith(pageUrl)),
    }),
  );
  defaultSession.setPermissionRequestHandler((_contents, _permission, respond) => respond(false));
  defaultSession.setPermissionCheckHandler(() => false);
  // Chromium downloads a dictionary for each language listed, even with the checker off.
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.setSpellCheckerEnabled(false);
}

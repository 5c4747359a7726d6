import { randomUUID } from "node:crypto";
import { auth, extractWWWAuthenticateParams, type OAuthClientProvider } from "@modelcontextprotocol/sdk/client/auth.js";
import type { OAuthClientInformationMixed, OAuthTokens } from "@modelcontextprotocol/sdk/shared/auth.js";
import type { FetchLike } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { Redactor } from "../createRedactor.ts";
import { safeWebUrl } from "../safeWebUrl.ts";
import { answerSeconds } from "./limits.ts";
import { listenForRedirect } from "./listenForRedirect.ts";
import type { Remote } from "./remoteTransport.ts";

export type Credentials = { client?: OAuthClientInformationMixed; tokens?: OAuthTokens };

export type SignIn = {
  /** Sends the access token, and renews it when it has expired. It never opens a browser. */
  fetch: FetchLike;
  /** Whether the server has asked for a sign-in that only the user can give. */
  isWanted(): boolean;
  /** Takes the user through the browser. */
  run(openUrl: (url: string) => unknown, signal: AbortSignal): Promise<void>;
};

type Keeper = { read(): Promise<Credentials | undefined>; write(credentials: Credentials): Promise<void> };

/** OAuth for one server. It stays outside the SDK's transports, which would send the server's headers to its issuer. */
export async function openSignIn(remote: Remote, keeper: Keeper, redactor: Redactor): Promise<SignIn> {
  let credentials: Credentials = {};
  let challenge: ReturnType<typeof extractWWWAuthenticateParams> | undefined;
  let renewal: Promise<boolean> | undefined;

  function adopt(next: Credentials | undefined): void {
    credentials = next ?? {};
    const { tokens, client } = credentials;
    for (const secret of [tokens?.access_token, tokens?.refresh_token, tokens?.id_token, client?.client_secret])
      redactor.add(secret);
  }
  adopt(await keeper.read());

  function provider(
    draft: Credentials,
    redirectUrl: string,
    state: string,
    open: (url: URL) => unknown,
  ): OAuthClientProvider {
    const { clientId, clientSecret, clientMetadataUrl } = remote.oauth ?? {};
    let verifier = "";
    return {
      redirectUrl,
      clientMetadataUrl,
      clientMetadata: {
        client_name: "Deskhand",
        redirect_uris: [redirectUrl],
        grant_types: ["authorization_code", "refresh_token"],
        response_types: ["code"],
        token_endpoint_auth_method: "none",
      },
      state: () => state,
      clientInformation: () =>
        draft.client ?? (clientId ? { client_id: clientId, client_secret: clientSecret } : undefined),
      saveClientInformation(client) {
        draft.client = client;
      },
      tokens: () => draft.tokens,
      async saveTokens(tokens) {
        adopt({ client: draft.client, tokens });
        await keeper.write(credentials);
      },
      saveCodeVerifier(value) {
        verifier = value;
      },
      codeVerifier: () => verifier,
      redirectToAuthorization: async (url) => void (await open(url)),
    };
  }

  const fetchFn: FetchLike = (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(answerSeconds * 1000) });

  async function renew(refused: string | undefined, resourceMetadataUrl: URL | undefined): Promise<boolean> {
    // Another process may have renewed it, which uses up the refresh token.
    adopt(await keeper.read());
    if (credentials.tokens?.access_token !== refused) return true;
    if (!credentials.tokens?.refresh_token) return false;
    const silent = provider({ ...credentials }, "http://127.0.0.1/callback", "", () => {});
    return (
      (await auth(silent, { serverUrl: remote.url, resourceMetadataUrl, fetchFn }).catch(() => {})) === "AUTHORIZED"
    );
  }

  return {
    async fetch(url, init) {
      if (new Headers(init?.headers).has("authorization")) return fetch(url, init);
      const send = (): Promise<Response> => {
        const headers = new Headers(init?.headers);
        if (credentials.tokens) headers.set("authorization", `Bearer ${credentials.tokens.access_token}`);
        return fetch(url, { ...init, headers });
      };
      const sent = credentials.tokens?.access_token;
      let response = await send();
      if (response.status === 401) {
        renewal ??= renew(sent, extractWWWAuthenticateParams(response).resourceMetadataUrl).finally(() => {
          renewal = undefined;
        });
        if (await renewal) {
          await response.body?.cancel();
          response = await send();
        }
      }
      const asked = extractWWWAuthenticateParams(response);
      if (response.status === 401 || asked.error === "insufficient_scope") challenge = asked;
      else if (response.ok) challenge = undefined;
      return response;
    },
    isWanted: () => challenge !== undefined,
    async run(openUrl, signal) {
      const state = randomUUID();
      const redirect = await listenForRedirect(state, remote.oauth?.callbackPort ?? 0, signal);
      try {
        // A registration names its port, so each sign-in makes a new one.
        const interactive = provider({}, redirect.url, state, (url) => openUrl(safeWebUrl(url.href)));
        const scopes = challenge?.scope && `${credentials.tokens?.scope ?? ""} ${challenge.scope}`.trim().split(/ +/);
        const scope = scopes ? [...new Set(scopes)].join(" ") : undefined;
        const request = { serverUrl: remote.url, resourceMetadataUrl: challenge?.resourceMetadataUrl, scope, fetchFn };
        await auth(interactive, request);
        await auth(interactive, { ...request, authorizationCode: await redirect.code });
      } finally {
        redirect.close();
      }
    },
  };
}

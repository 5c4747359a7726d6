import type { ServerConfig } from "../../protocol/servers.ts";
import { type LaunchSetting, prepareLaunch } from "../launch/prepareLaunch.ts";
import { ServerProblem } from "../ServerProblem.ts";
import { type Connection, type ConnectionSetting, connect } from "./connect.ts";
import type { SignIn } from "./openSignIn.ts";
import { remoteTransport } from "./remoteTransport.ts";
import { stdioTransport } from "./stdioTransport.ts";

export { confinementHint, explainFailure } from "./explainFailure.ts";
export { openSignIn } from "./openSignIn.ts";

export type StartSetting = LaunchSetting &
  ConnectionSetting & { signIn: SignIn | undefined; onExit(ending: string): void };

/** The door to everything that needs the SDK, which is loaded only once a server starts. */
export async function startServer(config: ServerConfig, setting: StartSetting): Promise<Connection> {
  const { transport } = config;
  if (transport.type === "stdio") {
    const launch = await prepareLaunch(config, transport, setting);
    return connect(stdioTransport(launch, setting.log, setting.onExit), setting);
  }
  if (!/^https?:$/.test(URL.parse(transport.url)?.protocol ?? "")) {
    throw new ServerProblem(
      `"${transport.url}" is not a web address.`,
      "Give a URL that starts with https:// or http://.",
    );
  }
  const fetchSignedIn = setting.signIn?.fetch ?? fetch;
  try {
    return await connect(remoteTransport(transport, fetchSignedIn), setting);
  } catch (error) {
    // A bare URL does not say which transport it is for; this is how a legacy server turns down the newer one.
    if (transport.type === "sse" || ![400, 404, 405].includes(Object(error).code)) throw error;
    return connect(remoteTransport({ ...transport, type: "sse" }, fetchSignedIn), setting).catch(() =>
      Promise.reject(error),
    );
  }
}

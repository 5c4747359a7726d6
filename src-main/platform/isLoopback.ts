import { isIPv4 } from "node:net";

/** Takes a URL's host name or an address to listen on. Other names are not resolved: their answer can change. */
export function isLoopback(host: string): boolean {
  return ["localhost", "::1", "[::1]"].includes(host) || (isIPv4(host) && host.startsWith("127."));
}

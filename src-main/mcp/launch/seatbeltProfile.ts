import type { RealPolicy } from "./confine.ts";

/** Name and user look-ups, logging and certificates. Launch Services is left out: it starts programs unconfined. */
const services = [
  "com.apple.system.opendirectoryd.libinfo",
  "com.apple.system.opendirectoryd.membership",
  "com.apple.system.notification_center",
  "com.apple.system.logger",
  "com.apple.logd",
  "com.apple.bsd.dirhelper",
  "com.apple.fonts",
];
const networkServices = [
  "com.apple.trustd.agent",
  "com.apple.networkd",
  "com.apple.SystemConfiguration.configd",
  "com.apple.SystemConfiguration.DNSConfiguration",
];

/** A profile for macOS's sandbox-exec, in which the last rule that matches decides. */
export function seatbeltProfile({ visible, hidden, home, cwd, network }: RealPolicy): string {
  const quote = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;
  const show = ({ path, writable }: RealPolicy["visible"][number]): string[] => [
    `(allow file-read* file-map-executable (subpath ${quote(path)}))`,
    `(${writable ? "allow" : "deny"} file-write* (subpath ${quote(path)}))`,
  ];
  return [
    "(version 1)",
    "(deny default)",
    "(allow process-exec process-fork sysctl-read ipc-posix-sem ipc-posix-shm file-read-metadata)",
    "(allow signal process-info* (target same-sandbox))",
    `(allow file-read* (literal "/") (literal ${quote(cwd)}) (literal "/dev/random") (literal "/dev/urandom"))`,
    '(allow file-read* file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))',
    ...[...services, ...(network ? networkServices : [])].map(
      (name) => `(allow mach-lookup (global-name ${quote(name)}))`,
    ),
    '(allow mach-register mach-lookup (global-name-regex #"^(com\\.google\\.Chrome|org\\.chromium\\.Chromium)\\.MachPortRendezvousServer\\."))',
    ...visible.flatMap(show),
    `(deny file-read-data file-read-xattr file-write* (subpath ${quote(hidden)}))`,
    `(allow file-read-data file-read-xattr (subpath ${quote(home)}))`,
    ...show({ path: home, writable: true }),
    `(allow network* (subpath ${quote(home)}))`,
    ...(network
      ? [
          "(allow system-socket)",
          '(allow network-bind network-inbound (local ip "*:*"))',
          '(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))',
        ]
      : []),
  ].join("\n");
}

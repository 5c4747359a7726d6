import { FuseV1Options, FuseVersion, flipFuses } from "@electron/fuses";

/**
 * docs/install.md gives the reason for each fuse that stays open. Closing NODE_OPTIONS also closes NODE_EXTRA_CA_CERTS,
 * so every launcher sets NODE_USE_SYSTEM_CA, for networks with a certificate authority of their own.
 */
export async function setFuses(executableOrBundle: string): Promise<void> {
  await flipFuses(executableOrBundle, {
    version: FuseVersion.V1,
    resetAdHocDarwinSignature: process.platform === "darwin",
    [FuseV1Options.RunAsNode]: true,
    [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: false,
    [FuseV1Options.EnableNodeCliInspectArguments]: false,
    [FuseV1Options.GrantFileProtocolExtraPrivileges]: false,
  });
}

import { fold } from "./realPaths.ts";

/** Whatever is written to these can run later, unasked. */
export const neverWritable = [
  ...[".git", ".ssh", ".profile", ".login", ".logout", ".cshrc", ".tcshrc", ".kshrc", ".mkshrc", ".shrc", ".envrc"],
  ...[".bashrc", ".bashrc.d", ".bash_profile", ".bash_login", ".bash_logout", ".bash_aliases"],
  ...[".zshrc", ".zshenv", ".zprofile", ".zlogin", ".zlogout", ".xprofile", ".xinitrc", ".xsessionrc"],
  ...[".config/fish", ".config/nushell"],
];

const credentialNames = [
  /\/\.(ssh|aws|azure|gnupg|kube|docker|password-store|config\/(gh|gcloud))(\/|$)/,
  /\/\.(env(\.[^/]*)?|envrc|netrc|npmrc|pypirc|pgpass|git-credentials|git\/config|[a-z]+_history)$/,
  /\/(id_(rsa|dsa|ecdsa|ed25519)|credentials(\.json)?|secrets\.(json|ya?ml|toml))$/,
  /\.(env|pem|key|p12|pfx|kdbx|keychain-db)$/,
];

/** The part of an absolute path that makes it unwritable, in any letter case. */
export function neverWritablePart(path: string): string | undefined {
  // macOS's older file system skips invisible characters when it compares names.
  const folded = `${fold(path.normalize("NFKC")).replace(/\p{Cf}/gu, "")}/`;
  return neverWritable.find((name) => folded.includes(`/${name}/`));
}

export function mayHoldCredentials(path: string): boolean {
  const folded = fold(path);
  return credentialNames.some((pattern) => pattern.test(folded));
}

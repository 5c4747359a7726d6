/** Any other scheme could start a program on this machine. */
export function isOpenableLink(url: string): boolean {
  return /^(https?:\/\/|mailto:)\S+$/i.test(url);
}

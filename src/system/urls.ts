/** Hides the user, password and query of each URL in a message. */
export function withoutUrlSecrets(text: string): string {
  return text.replace(/(:\/\/)[^\s/]+@/g, '$1').replace(/(:\/\/[^\s?'"]+)\?[^\s'"]+/g, '$1');
}

/** The same for a git address. With ssh, the user's name is part of the address and no secret. */
export function withoutGitSecrets(address: string): string {
  return address.startsWith('ssh:') ? address.replace(/^(ssh:\/\/[^:/@]*):[^/]*@/, '$1@') : withoutUrlSecrets(address);
}

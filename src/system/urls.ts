/** Hides the user, password and query of each URL in a message. */
export function withoutUrlSecrets(text: string): string {
  return text.replace(/(:\/\/)[^\s/]+@/g, '$1').replace(/(:\/\/[^\s?'"]+)\?[^\s'"]+/g, '$1');
}

/** Writes one line of activity to stderr, since stdout may carry the protocol. Never pass arguments or secrets. */
export function log(message: string): void {
  process.stderr.write(`${new Date().toISOString()} ${message.replace(/\s+/g, " ")}\n`);
}

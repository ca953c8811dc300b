const LOOPBACK = /^(localhost|[\w.-]+\.localhost|127(\.\d{1,3}){3}|::1|\[::1\])(:\d+)?$/i;

/** Whether an address to bind, or a `Host` header, can only mean this machine. */
export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}

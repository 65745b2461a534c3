export interface HttpSettings {
  host: string;
  /** The first that is free is taken. */
  ports: readonly number[];
  path: string;
  /** The base at which clients reach the server, without `path` or a trailing slash. */
  publicUrl?: string;
  allowedHosts: readonly string[];
  allowedOrigins: readonly string[];
  bodyLimitBytes: number;
  sessionIdleMs: number;
  maxSessions: number;
}

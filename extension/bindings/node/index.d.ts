/** A connection that can load extensions, such as one of node:sqlite or better-sqlite3. */
export interface Connection {
  loadExtension(path: string): unknown;
}

/** The path of the library, for tools that load extensions themselves. */
export function getLoadablePath(): string;

/** Loads covary into the connection. */
export function load(db: Connection): void;

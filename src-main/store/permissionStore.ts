import type { AnsweredApproval, Grant } from "../protocol/permissions.ts";
import type { Sql } from "./openDatabase.ts";

export type PermissionStore = {
  /** Oldest first. */
  grants(): Grant[];
  grant(grant: Grant): void;
  revoke(path: string): void;
  /** The latest 500, newest first. */
  history(): AnsweredApproval[];
  recordAnswer(answered: AnsweredApproval): void;
  /** Whether the user has let this conversation go to that remote model. */
  hasConsent(conversation: string, destination: string): boolean;
  recordConsent(conversation: string, destination: string): void;
};

export function permissionStore(sql: Sql): PermissionStore {
  return {
    grants: () =>
      sql
        .all<{ path: string; writable: number }>("SELECT path, writable FROM grants ORDER BY rowid")
        .map(({ path, writable }) => ({ path, writable: writable === 1 })),
    grant: ({ path, writable }) =>
      sql.run(
        "INSERT INTO grants VALUES (?, ?) ON CONFLICT DO UPDATE SET writable = excluded.writable",
        ...[path, Number(writable)],
      ),
    revoke: (path) => sql.run("DELETE FROM grants WHERE path = ?", path),
    history: () =>
      sql
        .all<{ body: string }>("SELECT body FROM answered_approvals ORDER BY position DESC LIMIT 500")
        .map((row) => JSON.parse(row.body)),
    recordAnswer: (answered) =>
      sql.run(
        "INSERT INTO answered_approvals (conversation, body) VALUES (nullif(?, ''), ?)",
        ...[answered.conversation, JSON.stringify(answered)],
      ),
    hasConsent: (conversation, destination) =>
      !!sql.get("SELECT 1 FROM remote_consents WHERE conversation = ? AND destination = ?", conversation, destination),
    recordConsent: (conversation, destination) =>
      sql.run("REPLACE INTO remote_consents VALUES (?, ?)", conversation, destination),
  };
}

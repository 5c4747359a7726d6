export const initial = `
  CREATE TABLE conversations (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    instructions TEXT NOT NULL,
    folders_off TEXT NOT NULL,
    servers_off TEXT NOT NULL,
    branch_of TEXT REFERENCES conversations ON DELETE SET NULL,
    updated_at INTEGER NOT NULL UNIQUE,
    holds_file_content INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX conversations_by_origin ON conversations (branch_of);

  CREATE TABLE running_turns (
    conversation TEXT PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
    turn TEXT NOT NULL,
    pid INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE items (
    position INTEGER PRIMARY KEY,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    id TEXT NOT NULL,
    turn TEXT NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (conversation, id)
  ) STRICT;
  CREATE INDEX items_in_order ON items (conversation, position);
  CREATE INDEX items_by_turn ON items (turn);

  CREATE TABLE prompts (
    position INTEGER PRIMARY KEY,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    step TEXT NOT NULL,
    shared_bytes INTEGER NOT NULL,
    deflated_rest BLOB NOT NULL
  ) STRICT;
  CREATE INDEX prompts_in_order ON prompts (conversation, position, shared_bytes);
  CREATE INDEX prompts_by_step ON prompts (step);

  CREATE TABLE remote_consents (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    destination TEXT NOT NULL,
    PRIMARY KEY (conversation, destination)
  ) STRICT;

  CREATE TABLE answered_approvals (
    position INTEGER PRIMARY KEY,
    conversation TEXT REFERENCES conversations ON DELETE CASCADE,
    body TEXT NOT NULL
  ) STRICT;
  CREATE INDEX answered_approvals_by_conversation ON answered_approvals (conversation);

  CREATE TABLE grants (path TEXT PRIMARY KEY, writable INTEGER NOT NULL) STRICT;
  CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
`;

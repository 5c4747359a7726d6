/** A row's id is its item's position. With 'secure-delete', deleted words leave the index at once. */
export const search = `
  CREATE VIRTUAL TABLE search USING fts5 (words, tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2');
  INSERT INTO search (search, rank) VALUES ('secure-delete', 1);
`;

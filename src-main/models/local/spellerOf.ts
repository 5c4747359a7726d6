import type { LlamaModel, Token } from "node-llama-cpp";

const normalType = 1;
const byteType = 6;

const isPrintable = (byte: number): boolean => byte > 0x20 && byte !== 0xad && (byte < 0x7f || byte > 0xa0);
const unprintable = Array.from({ length: 256 }, (_, byte) => byte).filter((byte) => !isPrintable(byte));

/** By the kind of vocabulary, the bytes that a token's spelling stands for. */
const readers: Record<string, (spelling: string) => Buffer> = {
  // A printable byte is spelled as its Latin-1 character, and the others in order from U+0100.
  gpt2: (spelling) =>
    Buffer.from(Array.from(spelling, (letter) => unprintable[letter.charCodeAt(0) - 256] ?? letter.charCodeAt(0))),
  gemma4: (spelling) => Buffer.from(spelling.replaceAll("▁", " ")),
};

/**
 * Gives the exact text of tokens that continue other text. For some kinds of vocabulary llama.cpp drops the space before
 * punctuation, which would turn "ls ." into "ls.", so those are read here.
 */
export function spellerOf(model: LlamaModel): (run: Token[]) => string {
  const { tokens = [], token_type: types = [], model: kind = "" } = model.fileInfo.metadata.tokenizer?.ggml ?? {};
  const read = readers[kind];
  const lead = model.tokenize("\n");
  if (!read) return (run) => model.detokenize(run, true, lead);
  const bytesOf = (token: Token): Buffer => {
    const spelling = tokens[token] ?? "";
    if (types[token] === byteType) return Buffer.from(spelling.slice("<0x".length), "hex");
    return types[token] === normalType ? read(spelling) : Buffer.from(model.detokenize([token], true));
  };
  return (run) => Buffer.concat(run.map(bytesOf)).toString();
}

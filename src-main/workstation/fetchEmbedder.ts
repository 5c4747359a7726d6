import { embeddingModel } from "../models/library/catalogue.ts";
import { downloadModel } from "../models/library/downloadModel.ts";
import { printProgress } from "../models/library/printProgress.ts";

/** For those who brought their own model, and so never had the download that the embedding model comes with. */
export async function fetchEmbedder(): Promise<void> {
  await downloadModel(embeddingModel.uri, printProgress("Embedding model"));
}

import { createRequire } from "node:module";
import { availableParallelism, constants } from "node:os";
import { dirname, join } from "node:path";
import { getLlama, type Llama, LlamaLogLevel } from "node-llama-cpp";

const keepLoaded = 0x1000; // RTLD_NODELETE

/**
 * Electron's allocator ends the process when asked for an aligned block over 1 GiB, which the weights or context of
 * most models need. Loading ggml first, bound to the C library's allocator, avoids that. The C++ library goes before
 * it, bound as usual, because objects pass between it and Electron's operators. On macOS ggml asks the kernel itself.
 */
function bindGgmlToSystemAllocator(): void {
  if (process.platform !== "linux" || !process.versions.electron) return;
  const binaries = `linux-${process.arch}`;
  const entry = createRequire(import.meta.resolve("node-llama-cpp")).resolve(`@node-llama-cpp/${binaries}`);
  const folder = join(dirname(entry), "..", "bins", binaries).replace("app.asar/", "app.asar.unpacked/");
  const { RTLD_NOW, RTLD_DEEPBIND } = constants.dlopen;
  for (const [library, flags] of [
    ["libstdc++.so.6", 0],
    [join(folder, "libggml-base.so"), RTLD_DEEPBIND],
  ] as const) {
    try {
      process.dlopen({ exports: {} }, library, RTLD_NOW | keepLoaded | flags);
    } catch (error) {
      // Node loads the library, then complains that it is no addon.
      if (!String(error).includes("did not self-register")) throw error;
    }
  }
}

/** For worker processes only. Errors go to standard error, where the parent looks for the cause of a crash. */
export async function loadLlama({ gpu }: { gpu: boolean }): Promise<Llama> {
  bindGgmlToSystemAllocator();
  const llama = await getLlama({
    gpu: gpu ? "auto" : false,
    build: "never",
    progressLogs: false,
    logLevel: LlamaLogLevel.error,
    logger: (_level, message) => console.error(message),
  });
  // More threads than cores that we may really use makes inference up to a hundred times slower.
  llama.maxThreads = Math.max(1, Math.min(llama.cpuMathCores, availableParallelism()));
  return llama;
}

/** Null also where a driver is installed but finds no device. */
export async function gpuNameOf(llama: Llama): Promise<string | null> {
  const names = llama.gpu ? await llama.getGpuDeviceNames() : [];
  return names.length > 0 ? `${names.join(", ")} (${llama.gpu})` : null;
}

"""Usage: quantise.py LIBLLAMA SOURCE TARGET. Makes a Q4_K_M file with a prebuilt libllama, so no compiler is needed."""

import ctypes
import os
import sys

Q4_K_M = 15


class Parameters(ctypes.Structure):
    """The start of llama_model_quantize_params, and ample room for the rest, which keeps its defaults."""

    _fields_ = [("threads", ctypes.c_int32), ("file_type", ctypes.c_int32), ("rest", ctypes.c_uint64 * 64)]


def quantise(library: str, source: str, target: str) -> int:
    llama = ctypes.CDLL(library)
    llama.llama_model_quantize_default_params.restype = Parameters
    parameters = llama.llama_model_quantize_default_params()
    parameters.file_type = Q4_K_M
    return llama.llama_model_quantize(os.fsencode(source), os.fsencode(target), ctypes.byref(parameters))


if __name__ == "__main__":
    sys.exit(quantise(*sys.argv[1:]))

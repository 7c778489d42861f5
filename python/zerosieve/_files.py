"""What the package carries beside its Python: the library, the program and the headers."""

from __future__ import annotations

import importlib.util
import os
import sys
from pathlib import Path
from typing import NoReturn

PACKAGE = Path(__file__).resolve().parent
LIBRARY = PACKAGE / "lib" / "libzerosieve.so"
PROGRAM = PACKAGE / "bin" / "zerosieve"


def get_include() -> str:
    """The folder to give a compiler or NVRTC with -I, so that it finds "svna/svna.h" and its kin."""
    return str(PACKAGE / "include")


def offer_nvrtc() -> None:
    """Points the library to the NVRTC of NVIDIA's wheel, unless the user has chosen one."""
    version = PACKAGE / "lib" / "cuda-version"
    if os.environ.get("ZEROSIEVE_NVRTC") or not version.exists():
        return
    major = version.read_text().strip()
    nvidia = importlib.util.find_spec("nvidia")
    for folder in (nvidia and nvidia.submodule_search_locations) or ():
        for part in (f"cu{major}", "cuda_nvrtc"):  # the layouts since CUDA 13, and before it
            path = Path(folder, part, "lib", f"libnvrtc.so.{major}")
            if path.exists():
                os.environ["ZEROSIEVE_NVRTC"] = str(path)
                return


def run_program() -> NoReturn:
    """The zerosieve command: this process becomes the C program."""
    offer_nvrtc()
    os.execv(PROGRAM, ["zerosieve", *sys.argv[1:]])

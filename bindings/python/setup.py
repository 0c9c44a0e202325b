"""Builds the package's two extensions. `make build/libewallet.a` comes first."""

import sys
from pathlib import Path

from setuptools import Extension, setup

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
sys.path.insert(0, str(HERE))

from declare import write_source  # noqa: E402

(HERE / "build").mkdir(exist_ok=True)
write_source(ROOT / "Include/ewallet.h", HERE / "build/library.c")
setup(
    ext_modules=[
        Extension(
            "ewallet._library",
            ["build/library.c"],
            include_dirs=[str(ROOT / "Include")],
            extra_objects=[str(ROOT / "build/libewallet.a")],
            py_limited_api=True,
        ),
        # -O3 vectorises the conversion of floats.
        Extension("ewallet._blocks", ["blocks.c"], extra_compile_args=["-O3"], py_limited_api=True),
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)

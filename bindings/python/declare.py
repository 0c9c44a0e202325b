"""Writes the C source of `ewallet._library`: all of ewallet.h, as cffi offers it to Python.

Usage: declare.py HEADER SOURCE
"""

import re
import sys
from pathlib import Path

import cffi


def write_source(header: Path, source: Path) -> None:
    text = re.sub(r"/\*.*?\*/", "", header.read_text(encoding="utf-8"), flags=re.DOTALL)
    text = re.sub(r"#ifdef __cplusplus.*?#endif", "", text, flags=re.DOTALL)
    constants = re.findall(r"^#define (EW_\w+) ", text, flags=re.MULTILINE)
    builder = cffi.FFI()
    builder.cdef(re.sub(r"^#(.*\\\n)*.*", "", text, flags=re.MULTILINE))
    builder.cdef("\n".join(f"#define {name} ..." for name in constants))
    builder.set_source("ewallet._library", "#include <ewallet.h>", compiler_verbose=False)
    builder.emit_c_code(str(source))


if __name__ == "__main__":
    write_source(Path(sys.argv[1]), Path(sys.argv[2]))

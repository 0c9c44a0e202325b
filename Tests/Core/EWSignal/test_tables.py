"""The committed tables are what their generator writes."""

import shutil
import sys

from tools import ROOT, run


def test_tables_are_up_to_date(tmp_path):
    committed = {
        file.relative_to(ROOT): file.read_text() for file in ROOT.glob("Sources/*/Tables.swift")
    }
    for file in committed:
        (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / "ci").mkdir()
    run(sys.executable, shutil.copy(ROOT / "ci/generate_tables.py", tmp_path / "ci"))
    assert committed
    assert {file: (tmp_path / file).read_text() for file in committed} == committed

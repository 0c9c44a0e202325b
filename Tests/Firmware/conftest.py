import sys

from tools import ROOT

sys.path += [str(ROOT / "Tests/Golden"), str(ROOT / "Tests/Wallet")]

import sys

from tools import ROOT

sys.path += [str(ROOT / "Tests" / folder) for folder in ("Crypto", "Golden", "Wallet")]

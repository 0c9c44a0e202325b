import platform

import pytest

from tools import ROOT
from vendor import VERSION, Vendor


@pytest.fixture
def vendor(tmp_path):
    return Vendor(tmp_path)


@pytest.fixture
def tarball():
    return ROOT / f"build/ewallet-{VERSION}-{platform.machine()}-linux.tar.gz"


@pytest.fixture
def unpacked(vendor, tarball):
    vendor.run("tar", "-xf", tarball)
    return (vendor.folder / tarball.name.removesuffix(".tar.gz")).rename(vendor.folder / "our sdk")

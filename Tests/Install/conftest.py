import platform

import pytest
from vendor import VERSION, Vendor

from tools import ROOT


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

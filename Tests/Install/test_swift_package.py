"""Another Swift package that depends on this one by its git URL, as the manual shows."""

import os
import re
import shutil

from tools import ROOT
from vendor import VERSION, documented

INTERFACE = (ROOT / "ci/abi.txt").read_text()
CONSTANTS = re.findall(r"^constant (\w+): (?:int|unsigned) (\S+)$", INTERFACE, re.M)
FUNCTIONS = re.findall(r"^function (\w+):", INTERFACE, re.M)
STRUCTS = re.findall(r"^struct (\w+): size (\d+)", INTERFACE, re.M)


def publish(vendor):
    """A tagged repository of the files as they are now, committed or not."""
    repository = vendor.folder / "ewallet"
    for folder in ["Sources", "Tests"]:
        shutil.copytree(ROOT / folder, repository / folder)
    shutil.copy(ROOT / "Package.swift", repository)
    vendor.shell(
        "git init -q; git add .; git -c user.name=test -c user.email= commit -qm Release\n"
        f"git tag {VERSION}",
        folder=repository,
    )
    return repository.as_uri()


def test_one_import_gives_the_whole_interface_and_needs_no_host_library(vendor):
    [manifest] = documented("swift")
    examples = re.findall(r"```swift\n(.*?)```", (ROOT / "docs/swift.md").read_text(), re.S)
    program = "import EWallet\n" + "".join(
        f"do {{\n{example.removeprefix('import EWallet')}}}\n" for example in examples
    )
    printed = re.findall(r"print\(.*  // (.*)", program)
    checks = [
        "precondition(ew_version() == EW_VERSION)",
        *(f'precondition({name} == {value}, "{name}")' for name, value in CONSTANTS),
        *(f"precondition(MemoryLayout<{name}>.stride == {size})" for name, size in STRUCTS),
        *(f"_ = {name}" for name in FUNCTIONS),
    ]
    assert printed and CONSTANTS and STRUCTS and FUNCTIONS
    package = vendor.folder / "package"
    (package / "Sources/Till").mkdir(parents=True)
    (package / "Sources/Till/main.swift").write_text(program + "\n".join(checks))
    (package / "Package.swift").write_text(manifest.replace("GIT_URL", publish(vendor)))

    # SwiftPM warns of each pkg-config file that it needs and cannot find.
    with_swift = {"PATH": os.environ["PATH"], "PKG_CONFIG_LIBDIR": vendor.folder / "nothing"}
    talk = vendor.run("swift", "build", "-debug-info-format", "none", folder=package, **with_swift)
    assert "warning" not in talk
    program = package / ".build/debug/Till"
    assert vendor.run(program).splitlines() == printed
    assert not list(package.glob(".build/debug/**/Host*.swiftmodule"))
    needs = vendor.run("readelf", "--dynamic", program)
    assert not re.search("asound|sndfile|soxr|png|sqlite|utf8proc|jansson|Foundation", needs)

"""The archives in EWallet.xcframework: each is linked, and the one for iOS devices is run."""

import plistlib
import re
import subprocess

import pytest

from tools import ROOT, llvm, run

FRAMEWORK = ROOT / "build/sdk/EWallet.xcframework"
HEADER = ROOT / "Include/ewallet.h"
DECLARED = re.findall(r"^\w[\w *]*\b(ew_\w+)\(", HEADER.read_text(), re.M)
SLICES = [
    ("ios", "arm64", "15.0"),
    ("ios-simulator", "arm64", "15.0"),
    ("ios-simulator", "x86_64", "15.0"),
    ("macos", "arm64", "12.0"),
    ("macos", "x86_64", "12.0"),
]
# All that an archive may ask of the system, as the linker reads it.
SYSTEM = """--- !tapi-tbd
tbd-version: 4
targets: [ {0} ]
install-name: /usr/lib/libSystem.B.dylib
exports:
  - targets: [ {0} ]
    symbols: [ _bzero, ___bzero, _memcpy, _memmove, _memset, dyld_stub_binder ]
...
"""


def library(platform, processor):
    """The archive and the headers that Info.plist names for that platform."""
    system, _, variant = platform.partition("-")
    [entry] = [
        entry
        for entry in plistlib.loads((FRAMEWORK / "Info.plist").read_bytes())["AvailableLibraries"]
        if (entry["SupportedPlatform"], entry.get("SupportedPlatformVariant", ""))
        == (system, variant)
        and processor in entry["SupportedArchitectures"]
    ]
    folder = FRAMEWORK / entry["LibraryIdentifier"]
    return folder / entry["LibraryPath"], folder / entry["HeadersPath"]


def link(platform, processor, version, *words):
    system = ["-arch", processor, "-platform_version", platform, version, version]
    run("ld64.lld-19", *system, "-fatal_warnings", *words)


@pytest.mark.parametrize(("platform", "processor", "version"), SLICES)
def test_a_slice_is_for_its_platform_and_links_whole(platform, processor, version, tmp_path):
    archive, headers = library(platform, processor)
    assert (headers / "CEWallet/ewallet.h").read_bytes() == HEADER.read_bytes()
    # This linker would not notice a device's archive in a simulator's program, as Apple's does.
    marks = run(
        llvm("llvm-objdump"), "--macho", "--private-headers", f"--arch={processor}", archive
    )
    assert re.search(rf"platform {platform.replace('-', '')}\n.*\n +minos {version}", marks)

    system, linked = tmp_path / "libSystem.tbd", tmp_path / "linked.dylib"
    system.write_text(SYSTEM.format(f"{processor}-{platform}"))
    link(platform, processor, version, "-dylib", "-all_load", archive, system, "-o", linked)
    exported = run(llvm("llvm-nm"), "--defined-only", "--extern-only", "-j", linked).split()
    assert sorted(exported) == sorted(f"_{name}" for name in DECLARED)


def test_the_archive_for_ios_devices_passes_the_golden_vectors(tmp_path):
    archive, headers = library("ios", "arm64")
    sources = [
        "Golden/runner",
        "Golden/script",
        "Support/C/parties",
        "Firmware/copy",
        "Firmware/strings",
        "Bindings/Apple/system",
    ]
    objects = [tmp_path / f"{number}.o" for number in range(len(sources))]
    flags = ["--target=arm64-apple-ios15.0", "-O1", "-ffreestanding", "-fno-stack-protector"]
    # Newlib gives only string.h.
    flags += ["-nostdlibinc", "-isystem", "/usr/include/newlib", "-I", headers / "CEWallet"]
    for source, made in zip(sources, objects, strict=True):
        run(llvm("clang"), *flags, "-c", f"Tests/{source}.c", "-o", made)
    program, loader = tmp_path / "golden", tmp_path / "loader"
    link(*SLICES[0], "-no_fixup_chains", "-e", "_start", *objects, archive, "-o", program)
    linux = ["--target=aarch64-linux-gnu", "-fuse-ld=lld", "-static"]
    run(llvm("clang"), *linux, "Tests/Bindings/Apple/loader.c", "-o", loader)

    # Armv8.0, as the oldest devices with iOS 15 have.
    command = ["qemu-aarch64", "-cpu", "cortex-a53", loader, program]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
    assert done.returncode == 0, done.stderr
    assert done.stderr.endswith(" rows\n0 failures\n")

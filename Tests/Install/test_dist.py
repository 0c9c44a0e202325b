"""The tarball of `make dist`, and its firmware archives under a cross compiler."""

import re
import shlex
import tarfile

from tools import ROOT
from vendor import VERSION, documented

TARGETS = [
    "aarch64-linux",
    "armhf-linux",
    "cortex-m0",
    "cortex-m4",
    "cortex-m4f",
    "ios-arm64",
    "riscv32",
    "riscv32f",
]
ARCHIVES = [f"build/firmware/{target}/libewallet.a" for target in TARGETS]


def test_it_holds_the_archives_the_program_and_the_manual(vendor, unpacked):
    for archive in ARCHIVES:
        packed = unpacked / archive.removeprefix("build/")
        assert packed.read_bytes() == (ROOT / archive).read_bytes()
    assert VERSION in vendor.run(unpacked / "bin/ew", "--version")
    assert "MIT" in (unpacked / "LICENSE").read_text()
    links = [
        page.parent / link
        for page in [unpacked / "README.md", *unpacked.glob("docs/*.md")]
        for link in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text())
    ]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_packing_again_gives_the_same_bytes(vendor, tarball):
    with tarfile.open(tarball) as tar:
        first = tar.next()
    again = vendor.folder / tarball.name
    pack = shlex.join([str(ROOT / "ci/install/dist.sh"), str(again), *reversed(ARCHIVES)])
    vendor.shell(
        f"umask 077; {pack}", SOURCE_DATE_EPOCH=first.mtime, TZ="Asia/Tokyo", LIBDIR="lib64"
    )
    assert again.read_bytes() == tarball.read_bytes()


def assert_is_for_hard_float_cortex_m4(vendor, program):
    assert "VFP registers" in vendor.run("readelf", "--arch-specific", program)
    assert re.search(r"FUNC .* \d+ ew_decode\n", vendor.run("readelf", "-sW", program))


def test_cmake_picks_a_firmware_archive(vendor, unpacked):
    project, toolchain = documented("cmake")
    (vendor.folder / "main.c").write_text((unpacked / "bindings/c/example.c").read_text())
    (vendor.folder / "CMakeLists.txt").write_text(project)

    def configure(folder, toolchain, **options):
        (vendor.folder / f"{folder}.cmake").write_text(toolchain)
        found = f"-Dewallet_DIR={unpacked}/lib/cmake/ewallet"
        chosen = f"-DCMAKE_TOOLCHAIN_FILE={vendor.folder / folder}.cmake"
        return " ".join(vendor.run("cmake", "-B", folder, chosen, found, **options).split())

    configure("out", toolchain)
    vendor.run("cmake", "--build", "out")
    assert_is_for_hard_float_cortex_m4(vendor, "out/till")

    for folder, name in [("unnamed", '""'), ("misspelt", "cortex-m5")]:
        wrong = toolchain.replace("EWALLET_TARGET cortex-m4f", f"EWALLET_TARGET {name}")
        assert f"one of: {', '.join(TARGETS)}." in configure(folder, wrong, fails=True)


def test_pkg_config_picks_a_firmware_archive(vendor, unpacked):
    folder = unpacked / "firmware/cortex-m4f"
    flags = vendor.run("pkg-config", "--cflags", "--libs", "ewallet", PKG_CONFIG_LIBDIR=folder)
    cpu = ["-mcpu=cortex-m4", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16", "--specs=nosys.specs"]
    vendor.run("arm-none-eabi-gcc", *cpu, unpacked / "bindings/c/example.c", *shlex.split(flags))
    assert_is_for_hard_float_cortex_m4(vendor, "a.out")

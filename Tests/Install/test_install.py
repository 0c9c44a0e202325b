"""`make install` as root runs it, with no Swift, and programs built against what it installs."""

import shlex
import shutil
from pathlib import Path

import pytest

from tools import ROOT
from vendor import SONAME, SOURCES, VERSION

AWKWARD = "my tools & Bob's #1"


def contents(folder):
    """Each file's mode, or where it points."""
    return {
        str(path.relative_to(folder)): (
            str(path.readlink()) if path.is_symlink() else path.stat().st_mode & 0o777
        )
        for path in folder.rglob("*")
        if not path.is_dir()
    }


def build_by_pkg_config(vendor, prefix, examples):
    def ask(*options):
        answer = vendor.run(
            "pkg-config", *options, "ewallet", PKG_CONFIG_LIBDIR=prefix / "lib/pkgconfig"
        )
        return shlex.split(answer)

    assert ask("--modversion") == [VERSION]
    project = vendor.new_project(examples)
    vendor.run("gcc", "-c", *ask("--cflags"), "board.c", *SOURCES, folder=project)
    for is_shared in [True, False]:
        folder = project / ("shared" if is_shared else "static")
        folder.mkdir()
        libraries = (
            ask("--libs") if is_shared else ["-Wl,-Bstatic", *ask("--libs"), "-Wl,-Bdynamic"]
        )
        for source in map(Path, SOURCES):
            linker = "g++" if source.suffix == ".cpp" else "gcc"
            objects = [source.with_suffix(".o"), "board.o"]
            vendor.run(linker, *objects, *libraries, "-o", folder / source.stem, folder=project)
        vendor.try_programs(folder, is_shared, LD_LIBRARY_PATH=prefix / "lib")


def build_by_cmake(vendor, prefix, examples):
    project = vendor.new_project(examples)
    vendor.run("cmake", "-S", project, "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}")
    vendor.run("cmake", "--build", "out")
    vendor.try_programs(vendor.folder / "out/shared", True)
    vendor.try_programs(vendor.folder / "out/static", False)


def test_pkg_config_finds_an_installation(vendor):
    vendor.make("install", f"PREFIX={vendor.folder / AWKWARD}")
    build_by_pkg_config(vendor, vendor.folder / AWKWARD, ROOT / "bindings/c")


def test_cmake_finds_an_installation_that_was_moved(vendor):
    vendor.make("install", f"PREFIX={vendor.folder / AWKWARD}", "INCLUDEDIR=headers/sound")
    moved = (vendor.folder / AWKWARD).rename(vendor.folder / "some other place")
    build_by_cmake(vendor, moved, ROOT / "bindings/c")


@pytest.mark.parametrize("build", [build_by_pkg_config, build_by_cmake])
def test_a_distribution_works_where_it_is_unpacked(vendor, unpacked, build):
    build(vendor, unpacked, unpacked / "bindings/c")


def test_a_package_is_staged_and_removed_again(vendor):
    stage = vendor.folder / "the stage"
    settings = [f"DESTDIR={stage}", "PREFIX=/usr", "LIBDIR=/usr/lib64"]
    make = shlex.join(["make", "-C", str(ROOT), "install", *settings])
    assert "cache" not in vendor.shell(f"umask 077; {make}; {make}", LDCONFIG="no-such-cache")
    assert contents(stage / "usr") == {
        "bin/ew": 0o755,
        "include/ewallet.h": 0o644,
        "lib64/libewallet.a": 0o644,
        "lib64/libewallet.so": SONAME,
        f"lib64/{SONAME}": f"libewallet.so.{VERSION}",
        f"lib64/libewallet.so.{VERSION}": 0o755,
        "lib64/pkgconfig/ewallet.pc": 0o644,
        "lib64/cmake/ewallet/ewallet-config.cmake": 0o644,
        "lib64/cmake/ewallet/ewallet-config-version.cmake": 0o644,
        "share/man/man1/ew.1": 0o644,
        "share/bash-completion/completions/ew": 0o644,
        "share/zsh/site-functions/_ew": 0o644,
    }
    assert {path.stat().st_mode & 0o777 for path in stage.glob("**/")} == {0o755}
    pkg_config = (stage / "usr/lib64/pkgconfig/ewallet.pc").read_text()
    assert pkg_config.startswith("prefix=/usr\nlibdir=${prefix}/lib64\n")
    for path, words in [
        ("man/man1/ew.1", ["manual"]),
        ("bash-completion/completions/ew", ["completion", "bash"]),
        ("zsh/site-functions/_ew", ["completion", "zsh"]),
    ]:
        assert (stage / "usr/share" / path).read_text() == vendor.run(stage / "usr/bin/ew", *words)

    (stage / "usr/lib64/libother.a").touch()
    vendor.make("uninstall", *settings)
    assert list(contents(stage)) == ["usr/lib64/libother.a"]
    assert not (stage / "usr/lib64/cmake/ewallet").exists()


def test_a_tilde_means_home_and_the_loader_is_told(vendor):
    ldconfig = vendor.folder / "ldconfig"
    ldconfig.write_text("#!/bin/sh\necho cache rebuilt\n")
    ldconfig.chmod(0o755)
    assert "cache rebuilt" in vendor.make("install", "PREFIX=~/.local/", LDCONFIG=ldconfig)
    assert VERSION in vendor.run(vendor.folder / ".local/bin/ew", "--version")


def test_without_swift_or_a_build_nothing_is_installed(vendor):
    for folder in ["ci", "Include"]:
        shutil.copytree(ROOT / folder, vendor.folder / folder)
    shutil.copy(ROOT / "Makefile", vendor.folder)
    assert "Run make first" in vendor.run("make", "install", "PREFIX=~/here", fails=True)
    assert not (vendor.folder / "here").exists()


def test_a_prefix_that_cannot_be_written_is_named(vendor):
    (vendor.folder / "file").touch()
    talk = vendor.make("install", "PREFIX=~/file", fails=True)
    assert f"cannot write {vendor.folder}/file/include/ewallet.h" in talk


def test_cmake_accepts_only_versions_that_are_served(vendor):
    major, minor, _ = map(int, VERSION.split("."))
    served = ["", f"{major}", f"{VERSION} EXACT", f"0...{VERSION}", f"0...<{major + 1}"]
    refused = [f"{major}.{minor + 1}", f"{major + 1}", f"0...<{VERSION}", "0.0.1 EXACT"]
    vendor.make("install", "PREFIX=~/here")
    (vendor.folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.19)\nproject(versions NONE)\n"
        + "".join(
            f"find_package(ewallet {wanted} QUIET PATHS here NO_DEFAULT_PATH)\n"
            f'message("found {wanted}: ${{ewallet_FOUND}}")\n'
            for wanted in served + refused
        ).replace("here", "${CMAKE_SOURCE_DIR}/here")
    )
    talk = vendor.run("cmake", "-B", "out")
    for wanted in served + refused:
        assert f"found {wanted}: {int(wanted in served)}\n" in talk

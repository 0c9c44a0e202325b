"""The Swift package of `make sdk`, as far as Linux can try it."""

import json
import re
import shutil
import subprocess

from tools import ROOT, llvm, run

PACKAGE = ROOT / "build/sdk"
HEADERS = PACKAGE / "EWallet.xcframework/ios-arm64/Headers"
FLAGS = ["-swift-version", "6", "-warnings-as-errors", "-DEW_ARCHIVE", "-I", HEADERS]
HERE = ROOT / "Tests/Bindings/Apple"
WALLET, *OTHER_EXAMPLES = re.findall(
    r"```swift\n(.*?)```", (ROOT / "docs/apps.md").read_text(), re.S
)


def sources(module):
    return sorted(PACKAGE.glob(f"Sources/{module}/**/*.swift"))


def swiftc(*words, folder):
    """Its complaints, if it fails."""
    command = ["swiftc", *FLAGS, *words]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return done.stderr if done.returncode else None


def test_swiftpm_reads_it(tmp_path):
    assert "OK" in run("plutil", "-lint", PACKAGE / "EWallet.xcframework/Info.plist")
    where = ["--package-path", shutil.copytree(PACKAGE, tmp_path / "sdk")]
    package = json.loads(run("swift", "package", *where, "describe", "--type", "json"))
    assert {"name": "ios", "version": "15.0"} in package["platforms"]
    assert {target["name"]: target["type"] for target in package["targets"]} == {
        "CEWallet": "binary",
        "EWallet": "library",
        "EWalletSound": "library",
    }


def test_it_uses_nothing_of_the_standard_library_that_ios_15_lacks(tmp_path):
    """Linux's standard library has Apple's versions in its interface, so it can pose as iOS's."""
    linux = llvm("swiftc").parents[1] / "lib/swift/linux"
    [interface] = linux.glob("Swift.swiftmodule/*-gnu.swiftinterface")
    target = "x86_64-apple-ios15.0-simulator"
    posing = tmp_path / "Swift.swiftmodule/x86_64-apple-ios-simulator.swiftinterface"
    posing.parent.mkdir()
    text = re.sub(r"-target \S+", f"-target {target}", interface.read_text(), count=1)
    # On iOS this attribute needs a body, which Linux's interface leaves out.
    posing.write_text(re.sub(r"@backDeployed\(.*?\)", "", text))
    flags = ["-typecheck", "-target", target, "-I", tmp_path, "-Xcc", "-ffreestanding"]
    flags += ["-Xfrontend", "-disable-objc-interop"]
    for module in ["concurrency", "string-processing"]:
        flags += ["-Xfrontend", f"-disable-implicit-{module}-module-import"]
    flags += ["-module-cache-path", tmp_path / "cache", "-module-name", "EWallet", "-wmo"]
    assert swiftc(*flags, *sources("EWallet"), folder=tmp_path) is None
    (tmp_path / "new.swift").write_text("let wait = Duration.seconds(1)")
    assert "only available in iOS 16" in swiftc(*flags, "new.swift", folder=tmp_path)


def test_the_manual_s_wallet_pays_with_the_header_and_the_archive(tmp_path):
    modules = {name: sources(name) for name in ["EWallet", "EWalletSound"]}
    for name, files in ({"AVFAudio": [HERE / "AVFAudio.swift"]} | modules).items():
        made = ["-module-name", name, "-emit-module", "-emit-library", "-static", "-wmo"]
        assert swiftc("-I.", *made, *files, folder=tmp_path) is None
    (tmp_path / "Wallet.swift").write_text(WALLET)
    libraries = [
        "-L.",
        "-lEWalletSound",
        "-lEWallet",
        "-lAVFAudio",
        f"-L{ROOT}/build",
        "-l:libewallet.a",
    ]
    program = ["-I.", "-wmo", "Wallet.swift", HERE / "main.swift", "-o", "app"]
    assert swiftc(*program, *libraries, folder=tmp_path) is None
    assert run(tmp_path / "app").splitlines() == [
        "48 kHz: approved",
        "44.1 kHz: approved",
        "a headset: approved",
        "the engine stops: approved",
        "another rate: rateChanged",
        "a call: interrupted",
        "an earlier call ends: approved",
        "a reset: interrupted",
        "cancelled: CancellationError()",
        "no microphone: noMicrophone",
    ]


def test_the_manual_s_other_examples_parse():
    run("swiftc", "-parse", "-", stdin="\n".join(OTHER_EXAMPLES))

"""The AAR's own files, unpacked in build/android/aar. No part of Android itself runs here."""

import json
import os
import re
import struct
import subprocess
import sys
import zipfile
from datetime import date, timedelta

import pytest

from ewallet import CertificateRequest, Issuer, SecretKey
from ewallet.tokens import Bank
from tools import ROOT, llvm, run

BUILT = ROOT / "build/android"
AAR = ROOT / "build/sdk/ewallet.aar"
# `make test-android-arm` names an emulated JVM and its ABI.
JAVA, JAVA_ABI = os.environ.get("EW_JAVA", "java").split(), os.environ.get("EW_JAVA_ABI", "x86_64")
EMULATORS = {
    "arm64-v8a": ["qemu-aarch64", "-cpu", "cortex-a53", "-L", "/usr/aarch64-linux-gnu"],
    "armeabi-v7a": ["qemu-arm", "-cpu", "cortex-a9", "-L", "/usr/arm-linux-gnueabi"],
    "x86_64": [],
}
TOKEN_NUMBER = "4895370012003478"
every_abi = pytest.mark.parametrize("abi", EMULATORS)


def library(abi):
    return BUILT / "aar/jni" / abi / "libewallet.so"


def java(*arguments, **given):
    """The command and the environment for a class of this folder."""
    classes = [BUILT / "aar/classes.jar", BUILT / "tests", "/usr/share/java/junit4.jar"]
    options = ["-Xcheck:jni", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
    options += [f"-Djava.library.path={library(JAVA_ABI).parent}"]
    environment = {
        f"EW_TEST_{name}": str(value) for name, value in {"tillKey": "", **given}.items()
    }
    command = [*JAVA, *options, "-cp", ":".join(map(str, classes)), *arguments]
    return command, os.environ | environment


def output(command, environment, stdin=""):
    done = subprocess.run(
        command, env=environment, input=stdin, cwd=ROOT, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def test_the_archive_holds_only_its_own():
    with zipfile.ZipFile(AAR) as aar, zipfile.ZipFile(aar.open("classes.jar")) as jar:
        files = {"AndroidManifest.xml", "R.txt", "classes.jar", "proguard.txt"}
        assert set(aar.namelist()) == files | {f"jni/{abi}/libewallet.so" for abi in EMULATORS}
        assert {name.rpartition("/")[0] for name in jar.namelist()} == {"ewallet/sdk"}
        classes = b"".join(map(jar.read, jar.namelist()))
    # Java 8 has these, and Android only from API 26.
    assert not re.findall(rb"java/(?:time|nio/file|util/Base64|lang/reflect/Parameter)", classes)


@every_abi
def test_a_library_is_laid_out_for_16_kb_pages(abi):
    headers = run(llvm("llvm-objdump"), "--private-headers", library(abi))
    segments = re.findall(
        r"(\w+) off .* vaddr (\w+) .* 2\*\*(\d+)\n.* memsz (\w+) flags (.+)", headers
    )
    assert {align for kind, _, align, *_ in segments if kind == "LOAD"} == {"14"}
    [end] = [int(at, 16) + int(size, 16) for kind, at, _, size, _ in segments if kind == "RELRO"]
    assert end % 16384 == 0
    assert not [flags for *_, flags in segments if "wx" in flags]
    assert re.search(r"SONAME +libewallet.so\n", headers)
    assert not re.findall("NEEDED|TEXTREL|TLS", headers)


@every_abi
def test_a_library_exports_its_two_interfaces_and_imports_nothing(abi):
    natives = re.findall(r"Java_\w+", (BUILT / "include/ewallet_sdk_Native.h").read_text())
    header = (ROOT / "Include/ewallet.h").read_text()
    functions = re.findall(r"^\w[\w ]+[ *](ew_\w+)\(", header, re.MULTILINE)
    symbols = run(llvm("llvm-nm"), "--dynamic", library(abi)).splitlines()
    assert {tuple(line.split()[-2:]) for line in symbols} == {
        ("T", name) for name in natives + functions
    }


def test_x18_is_left_alone_as_it_is_not_for_linux():
    def uses(path):
        return re.search(r"\b[xw]18\b", run(llvm("llvm-objdump"), "--disassemble", path))

    assert not uses(library("arm64-v8a"))
    assert uses(ROOT / "build/firmware/aarch64-linux/libewallet.a")


def test_the_32_bit_library_passes_no_argument_in_a_float_register():
    [flags] = struct.unpack_from("<I", library("armeabi-v7a").read_bytes(), 36)
    assert flags == 0x05000200  # EABI 5, soft-float


@every_abi
def test_a_library_passes_the_golden_vectors(abi):
    def report(command):
        return output(command, os.environ | {"LD_LIBRARY_PATH": str(library(abi).parent)}).stderr

    expected = report([ROOT / "build/firmware/host/golden.elf"])
    assert expected.endswith("\n0 failures\n")
    assert report([*EMULATORS[abi], BUILT / f"golden-{abi}.elf"]) == expected


def test_the_java_interface():
    issuer, key, bank = (
        Issuer(SecretKey.generate()),
        SecretKey.generate(),
        Bank(SecretKey.generate()),
    )
    request = CertificateRequest.for_key(key, "Café \U0001d4b5", "CAFE", "T1")
    password = "one-time password"
    command, environment = java(
        *("org.junit.runner.JUnitCore", "MessageTest", "PaymentTest"),
        issuer=issuer.public_key,
        tillKey=key.reveal().hex(),
        request=request,
        certificate=issuer.certify(request, last_day=date.today() + timedelta(30)),
        revocations=issuer.revoke([request.public_key], number=2),
        olderRevocations=issuer.revoke([], number=1),
        token=bank.issue(TOKEN_NUMBER, "12/2099").seal(password, rounds=1000),
        password=password,
    )
    said = output(command, environment | {"ALSA_CONFIG_PATH": os.devnull}).stdout
    assert "WARNING" not in said and "\nOK (" in said
    proofs = {
        name: bank.verify(TOKEN_NUMBER, bytes.fromhex(emv))
        for name, emv in re.findall(r"^(key-store|open) (\w+)$", said, re.MULTILINE)
    }
    assert {name: (each.kind, each.verification) for name, each in proofs.items()} == {
        "key-store": ("tip", "biometric"),
        "open": ("open", "none"),
    }


def test_a_java_wallet_pays_ew_merchant_live(tmp_path):
    shop, script = tmp_path / "shop", ROOT / "ci/shop.sh"
    environment = os.environ | {"EW_SHOP": str(shop), "PYTHONPATH": str(ROOT / "build/python")}
    output([script, "set-up"], environment)
    issue = [sys.executable, "bindings/gateway/testbank.py", shop / "bank.db", "token"]
    password = output([*issue, "Java", "20", "EUR", shop / "java"], environment, "test money\n")
    wallet, given = java(
        "Wallet",
        issuer=output([script, "issuer", "key"], environment).stdout,
        token=(shop / "java").read_text(),
        password=password.stdout.strip(),
    )
    both = '"${@:2}" >"$1" & ci/shop.sh merchant charge 12.50 --yes --json && wait $!'
    live = ["ci/virtual-audio.sh", "bash", "-c", both, "both", tmp_path / "wallet", *wallet]
    assert json.loads(output(live, given | environment).stdout)["status"] == "approved"
    assert "ENDED (APPROVED 12.50 EUR Corner Cafe" in (tmp_path / "wallet").read_text()
    assert re.search(r"Java\b.* 7\.50", output([script, "balances"], environment).stdout)

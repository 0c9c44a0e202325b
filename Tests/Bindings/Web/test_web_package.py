"""The npm package, installed from its tarball outside the checkout, and the site's files."""

import json
import os
import re
import shutil
import subprocess
import zlib
from pathlib import Path

import pytest

from chromium import SITE
from tools import ROOT


def node(*command, folder, **settings):
    offline = {"npm_config_offline": "true", "npm_config_update_notifier": "false"}
    environment = os.environ | offline | settings
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    cache = ["--cache", folder / "cache"]
    node("npm", "pack", *cache, "--pack-destination", folder, folder=ROOT / "bindings/web")
    (folder / "package.json").write_text("{}")
    (tarball,) = folder.glob("ewallet-*.tgz")
    node("npm", "install", *cache, "--no-audit", "--no-fund", tarball, folder=folder)
    return folder


def script(project, source):
    return node("node", "--input-type=module", "--eval", source, folder=project)


@pytest.mark.parametrize("name", sorted(path.name for path in Path(__file__).parent.glob("*.mjs")))
def test_in_node(project, name):
    shutil.copy(Path(__file__).with_name(name), project)
    report = node("node", name, folder=project, VECTORS=str(ROOT / "Tests/Golden/vectors"))
    assert re.search(r"\bpass [1-9]", report)


def test_the_package_holds_the_module_alone(project):
    assert sorted(path.name for path in (project / "node_modules/ewallet").iterdir()) == [
        *("LICENSE", "ewallet.d.ts", "ewallet.js", "ewallet.wasm", "package.json", "src")
    ]


def test_the_manuals_first_example_runs(project):
    example = re.findall(r"```js\n(.*?)```", (ROOT / "docs/web.md").read_text(), re.S)
    source = next(code for code in example if "decode(" in code)
    assert script(project, source) == "tap hello\n"


def test_lines_are_as_documented(project):
    key = bytes(range(32))
    contents = {"issuer": key, "request": key + "Café\0M-1\0T-1".encode(), "certificate": key * 4}
    lines = [f"ewallet-{k}-1:{data.hex()}{zlib.crc32(data):08x}" for k, data in contents.items()]
    source = f"""
      import * as ew from "ewallet";
      await ew.load();
      const read = {json.dumps(lines)}.map((line) => ew.parseLine(line.toUpperCase() + "\\r\\n"));
      console.log(...read.map(ew.formatLine), read[1].request.name, ew.fingerprint(read[2].issuer));
    """
    assert script(project, source).split() == [*lines, "Café", *key[:16].hex(" ", 2).split()]


def test_the_site_lists_its_files_and_needs_no_other():
    listing = json.loads((SITE / "files.js").read_text().split("=")[1].rstrip(";\n"))
    files = {path for path in SITE.rglob("*") if path.is_file()}
    assert {SITE / path for path in listing["paths"]} == files - {SITE / "files.js"}
    imports = {
        (path.parent / target).resolve()
        for path in files
        if path.suffix == ".js"
        for target in re.findall(
            r'^(?:import|export|\}) [^;]*?from "(.*)";', path.read_text(), re.M
        )
    }
    assert SITE / "ewallet.js" in imports and imports <= files

"""The package as users get it, away from the checkout."""

import json
import os
import re
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from PIL import Image

from tests.processes import need_programs
from tests.support import ROOT

SHIPPED = ["gpu_pb", "shaders", "programs", "pyproject.toml", "README.md", "LICENSE"]


def call(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    """A copy, since building writes into the tree."""
    (tmp_path / "source").mkdir()
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, tmp_path / "source" / name)
    return tmp_path / "source"


def wheel(source):
    call(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
    return next(source.glob("dist/*.whl"))


def git_url(source):
    need_programs("git")
    call("git", "init", "-q", cwd=source)
    call("git", "add", ".", cwd=source)
    call(
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "commit",
        "-qm",
        "test",
        cwd=source,
    )
    return f"git+{source.as_uri()}"


def hover_text(command, file):
    """What the language server says of the first word in a file."""
    document = {"uri": file.as_uri(), "languageId": "playbasic", "version": 1, "text": file.read_text()}
    place = {"textDocument": {"uri": file.as_uri()}, "position": {"line": 0, "character": 0}}
    messages = [
        {"method": "initialize", "id": 1, "params": {"capabilities": {}}},
        {"method": "textDocument/didOpen", "params": {"textDocument": document}},
        {"method": "textDocument/hover", "id": 2, "params": place},
        {"method": "shutdown", "id": 3},
        {"method": "exit"},
    ]
    contents = [json.dumps({"jsonrpc": "2.0", **each}) for each in messages]
    sent = "".join(f"Content-Length: {len(each)}\r\n\r\n{each}" for each in contents).encode()
    done = subprocess.run([command, "lsp"], cwd=file.parent, input=sent, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    answers = [json.loads(each) for each in re.findall(rb"\r\n\r\n(\{.*\})", done.stdout)]
    return next(each["result"]["contents"]["value"] for each in answers if each.get("id") == 2)


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_works_in_an_empty_folder(tmp_path, source, package):
    home, empty = tmp_path / "venv", tmp_path / "empty"
    venv.create(home, symlinks=os.name == "posix")
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": str(home)}))
    # The dependencies are borrowed, so no network is needed. A .pth file does not activate their own .pth
    # files, so an editable install of the checkout stays out of sight.
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(home)}))
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    options = ["--no-deps", "--no-build-isolation", "--no-index", "--no-compile", "--ignore-installed"]
    call(scripts / "python", "-m", "pip", "install", *options, package(source))
    source.rename(tmp_path / "gone")

    empty.mkdir()
    assert call(scripts / "python", "-c", "import gpu_pb; print(gpu_pb.__file__)", cwd=empty).startswith(
        str(home)
    )
    call(scripts / "gpu-pb", "render", "rope.pba", "--frames", 3, "-o", "rope.png", cwd=empty)
    assert Image.open(empty / "rope.png").getcolors(100) is None
    call(scripts / "gpu-pb", "export", "flipside", "-o", "game.html", cwd=empty)
    assert "MIT License" in (empty / "game.html").read_text(encoding="utf-8")
    (empty / "a.pba").write_text("Circle 1, 2, 3, True")
    assert "Radius" in hover_text(scripts / "gpu-pb", empty / "a.pba")

    def data_files(*folders):
        return {path.name for folder in folders for path in folder.rglob("*.*") if path.suffix != ".pyc"}

    assert data_files(packages / "gpu_pb") == data_files(*(ROOT / name for name in SHIPPED[:3]))

"""An installed `agentteam serve` needs nothing from the checkout."""

import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.startup.private import create_user, knows

CHECKOUT = Path(__file__).parents[2]


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def source(tmp_path):
    """A copy of the working tree, uncommitted changes included."""
    left_out = shutil.ignore_patterns(".*", "__pycache__", "dist", "node_modules")
    return shutil.copytree(CHECKOUT, tmp_path / "source", symlinks=True, ignore=left_out)


def wheel(source):
    # With no flags, `build` makes the wheel from the source archive, which checks both.
    run(sys.executable, "-m", "build", "--no-isolation", cwd=source)
    [built] = source.glob("dist/*.whl")
    return str(built)


def git_url(source):
    if shutil.which("git") is None:
        pytest.skip("git is not installed")
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", *author, "commit", "--no-gpg-sign", "--no-verify", "-m", "Source", cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_server_works_without_its_source(package, source, tmp_path, start_server):
    home = tmp_path / "venv"
    venv.create(home, symlinks=True)
    python = home / "bin" / "python"
    # Dependencies are borrowed rather than downloaded. A path added this way has its own .pth
    # files ignored, so the editable install of the checkout does not come along.
    [site_packages] = home.glob("lib/*/site-packages")
    (site_packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed")
    run(python, "-m", "pip", "install", *offline, package(source), cwd=tmp_path)
    shutil.rmtree(source)

    assert str(CHECKOUT) not in run(python, "-c", "import sys; print(*sys.path)", cwd=home).split()
    assert (site_packages / "agentteam" / "local_mysql" / "setup.sql").is_file()
    server = start_server(command=[home / "bin" / "agentteam"])
    assert knows(server, create_user(server))


def test_the_lock_pins_every_dependency_and_holds_no_address():
    lock = (CHECKOUT / "requirements.lock").read_text()
    assert "://" not in lock
    pins = [Requirement(line) for line in lock.splitlines() if not line.startswith("#")]
    versions = {pin.name: next(iter(pin.specifier)).version for pin in pins}
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    for line in project["dependencies"] + project["optional-dependencies"]["dev"]:
        wanted = Requirement(line)
        version = versions.get(canonicalize_name(wanted.name))
        assert version and version in wanted.specifier, f"run `make lock` for {line}"

import tomllib
from pathlib import Path

from planted import cli


def test_the_version_is_the_package_s():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    done = cli("--version")
    assert (done.returncode, done.stdout) == (0, f"loopscope {project['version']}\n")

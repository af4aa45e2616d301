"""Imports run one way. Those inside functions and under TYPE_CHECKING count too."""

import ast
import subprocess
import sys
import tomllib
from collections import defaultdict
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Each imports only from those before it.
CORE_ORDER = [
    "errors", "genome", "io", "engine", "learning", "tracks", "study", "pairs", "features", "analyses", "steps", "api",
    "cli",
]  # fmt: skip


def dotted(path):
    return ".".join(("loopscope", *path.relative_to(ROOT).parts))


SOURCES = {
    dotted(path.with_suffix("")).removesuffix(".__init__"): path
    for path in (*ROOT.glob("core/**/*.py"), *ROOT.glob("dashboard/**/*.py"))
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), dotted(path.parent))
            for alias in node.names:
                yield f"{module}.{alias.name}" if f"{module}.{alias.name}" in SOURCES else module


@pytest.fixture(scope="module")
def imports():
    return {module: set(imported(path)) for module, path in SOURCES.items()}


def part_of(module):
    """The module or folder directly under core or dashboard."""
    return ".".join(module.split(".")[:3])


def in_core(modules):
    return [module for module in modules if module.startswith("loopscope.core.")]


def test_the_core_has_only_the_listed_parts():
    assert {module.split(".")[2] for module in in_core(SOURCES)} == set(CORE_ORDER)
    assert {path.name for path in ROOT.glob("core/*.py")} == {"__init__.py", "api.py", "errors.py", "steps.py"}


def test_a_part_of_the_core_imports_only_those_before_it(imports):
    def place(module):
        return CORE_ORDER.index(module.split(".")[2])

    edges = [(module, other) for module in in_core(imports) for other in in_core(imports[module])]
    assert edges
    assert [(module, other) for module, other in edges if place(other) > place(module)] == []
    assert not imports["loopscope.core"]


def test_no_module_imports_one_that_imports_it(imports):
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("loopscope.core.engine.task") < order.index("loopscope.core.study.study")


def test_no_part_imports_one_that_imports_it(imports):
    parts = defaultdict(set)
    for module, others in imports.items():
        parts[part_of(module)] |= set(map(part_of, others)) - {part_of(module)}
    order = [part.removeprefix("loopscope.") for part in TopologicalSorter(parts).static_order()]
    flow = ["core.genome", "dashboard.view", "dashboard.pages", "dashboard.app"]
    assert sorted(flow, key=order.index) == flow


def test_only_the_command_line_and_plot_know_of_the_dashboard(imports):
    for module in in_core(imports):
        libraries = {other.split(".")[0] for other in imports[module]}
        assert not libraries & {"dash", "dash_ag_grid", "plotly", "flask"}, module
        dashboard = {part_of(other) for other in imports[module] if other.startswith("loopscope.dashboard")}
        if module == "loopscope.core.api":
            assert dashboard == {"loopscope.dashboard.plotting"}
        elif part_of(module) != "loopscope.core.cli":
            assert not dashboard, module


def test_importing_the_api_or_the_commands_loads_no_dashboard():
    script = "import sys, loopscope.core.api, loopscope.core.cli; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "loopscope.core.api" in loaded
    assert not loaded & {"dash", "plotly", "flask", "loopscope.dashboard"}


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    code = {name for name in listed if name.split(".")[1] in ("core", "dashboard")}
    assert code == {dotted(path.parent) for path in SOURCES.values()}

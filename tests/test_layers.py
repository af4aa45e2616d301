"""Imports run one way."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[1]


def imported(node, package):
    """The modules that run, without those named for type checking alone."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package)
        yield from (f"{module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imported(child, package)


def imports_by_part():
    """A part is a module or a folder directly under core or dashboard."""
    graph = defaultdict(set)
    for path in (*ROOT.glob("core/**/*.py"), *ROOT.glob("dashboard/**/*.py")):
        names = ("loopscope", *path.relative_to(ROOT).with_suffix("").parts)
        found = {tuple(name.split(".")[:3]) for name in imported(ast.parse(path.read_text()), ".".join(names[:-1]))}
        graph[names[:3]] |= found - {names[:3]}
    return graph


def test_no_part_imports_one_that_imports_it():
    order = [".".join(part[1:]) for part in TopologicalSorter(imports_by_part()).static_order()]
    flow = ["core.genome", "dashboard.view", "dashboard.pages", "dashboard.app"]
    assert sorted(flow, key=order.index) == flow


def test_only_the_command_line_knows_of_the_dashboard():
    for part, imports in imports_by_part().items():
        if part[1] == "core":
            assert not {name[0] for name in imports} & {"dash", "plotly", "flask"}, part
            assert part[2] == "cli" or ("loopscope", "dashboard") not in {name[:2] for name in imports}, part

"""The docs' commands and snippets work."""

import re
import shlex
from pathlib import Path

import pytest
import typer
from planted import cli, write_line

from loopscope.core.cli import app
from loopscope.core.study.study_file import parse_study

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "data/model/README.md", *sorted((ROOT / "docs").glob("*.md"))]


def snippets(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def commands(page):
    lines = (line for snippet in snippets(page, "sh") for line in snippet.splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if re.match(r"(\.venv/bin/)?loopscope ", line)]


def test_the_tutorial_and_the_python_page_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "my-study").mkdir()
    write_line(folder, "K562", 0)
    (folder / "K562.bedpe").rename(folder / "K562_loops.bedpe")
    for arguments in commands(ROOT / "docs/tutorial.md"):
        if arguments[0] != "serve":  # the browser tests take that route
            done = cli(*arguments)
            assert done.returncode == 0, done.stderr
    assert (tmp_path / "K562.predicted.bedpe").stat().st_size and (tmp_path / "my-report/report.html").exists()
    for snippet in snippets(ROOT / "docs/python.md", "python"):
        exec(snippet, {})
    assert "\nREST\n" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_commands_parse_study_files_validate_and_links_lead_somewhere(page):
    known = typer.main.get_command(app).commands
    for name, *arguments in commands(page):
        assert known[name].make_context(name, arguments).params
    for snippet in snippets(page, "toml"):
        assert parse_study(snippet).cell_lines
    for target, _, anchor in (each.partition("#") for each in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text())):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]

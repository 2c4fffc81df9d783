import re
import shlex

import pytest
import typer
from samples import ROOT

import graphsvc
from graphsvc.commands.app import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [block for page in PAGES for block in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)]


def test_the_python_and_cypher_examples_run(database, monkeypatch):
    monkeypatch.chdir(ROOT)
    for block in blocks("python"):
        exec(block, {})
    assert all(graphsvc.query(block) for block in blocks("cypher"))


@pytest.mark.parametrize("line", re.findall(r"(?m)(?:^|\| )graphsvc (.*?)(?: >.*| +#.*)?$", "".join(blocks("sh"))))
def test_each_example_command_is_valid_usage(line):
    command, arguments = typer.main.get_command(app), shlex.split(line)
    while arguments and hasattr(command, "commands"):
        command = command.commands[arguments.pop(0)]
    assert command.make_context("graphsvc", arguments).params is not None


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    assert all((page.parent / link).exists() for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()))

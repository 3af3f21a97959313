"""The manual's commands and examples run, and its tables are complete."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

import eventcast
from eventcast.api.tables import TABLES
from eventcast.assets.settings import Settings
from eventcast.cli import app
from eventcast.models.registry import MODELS
from eventcast.models.settings import Section
from tests.studies import DEFAULTS

ROOT = Path(__file__).parents[2]
PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
# These serve, download or train for long, and have tests of their own. Here their arguments are only parsed.
PARSED_ONLY = {"audit", "demo", "fetch", "reproduce", "ui"}


def blocks(language, *names):
    pages = (text for path, text in PAGES.items() if path.name in names or not names)
    return [block for text in pages for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)]


def test_every_command_runs(copied, monkeypatch):
    monkeypatch.chdir(copied.folder)
    lines = re.findall(r"^(?:echo (.*) \| )?(?:\S*/)?eventcast (.*)", "".join(blocks("sh")), re.MULTILINE)
    assert len(lines) > 10
    for stdin, line in lines:
        name, *words = shlex.split(line, comments=True)
        if name in PARSED_ONLY:
            typer.main.get_command(app).commands[name].make_context(name, words)
        else:
            done = CliRunner().invoke(app, [name, *words], input="".join(shlex.split(stdin)), catch_exceptions=False)
            assert done.exit_code == 0, line


def test_the_notebook_example_runs(copied, monkeypatch):
    monkeypatch.chdir(copied.folder)
    names = {}
    exec("".join(blocks("python", "README.md", "tables.md")), names)
    assert (names["latest"].height, names["vectors"]["vector"].arr.len().item()) == (4, 16)


def test_the_custom_model_example_forecasts(quick):
    [code], [settings] = blocks("python", "contributing.md"), blocks("toml", "contributing.md")
    (quick.folder / "follow.py").write_text(code)
    quick.set(**tomllib.loads(settings)).run()
    assert quick.sql("SELECT count(DISTINCT p_up) FROM forecasts WHERE model = 'follow'").item() == 4


@pytest.mark.parametrize("block", blocks("toml"))
def test_every_settings_example_is_valid(block):
    shown = tomllib.loads(block)
    assert Settings.model_validate((DEFAULTS | {"end": None}) | shown).model_fields_set >= shown.keys()


def test_every_setting_model_and_column_is_documented(finished):
    def keys(section):
        return {*section.model_fields, *(key for child in section.__subclasses__() for key in keys(child))}

    manual = "".join(PAGES.values())
    assert {name for name in {*keys(Section), *MODELS} if not re.search(rf"[`\[\n]{name}\b", manual)} == set()
    listed = dict(re.findall(r"^\| `(\w+)` \|.*\| `(.*)` \|$", PAGES[ROOT / "docs/tables.md"], re.MULTILINE))
    assert listed.keys() == set(TABLES)
    for name, columns in listed.items():
        assert set(columns.split(", ")) <= set(eventcast.table(name, finished.folder).columns)


def test_links_lead_somewhere():
    for path, text in PAGES.items():
        for link in re.findall(r"\]\((?!http)([^)#]+)", text):
            assert (path.parent / link).exists(), f"{path.name}: {link}"

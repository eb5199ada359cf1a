"""What the pages point at exists: pages, headings, files, Python names, gin names and flags."""

import contextlib
import dataclasses
import io
import pkgutil
import re
from urllib.parse import unquote, urlsplit

import pytest

from drsparse.cli.main import COMMANDS, main
from drsparse.logic.clausal.clauses import Dialect
from drsparse.logic.clausal.signatures import SIGNATURES
from tests.docs.pages import PAGES, ROOT, anchors, code_spans, each_page, links

pytestmark = pytest.mark.xdist_group("docs")

OTHER_PROGRAMS_NAMES = ROOT / "docs/coming-from.md"
PAST_NAMES = ROOT / "CHANGELOG.md"


def targets(page):
    """Yields the file and the anchor of each link within the project."""
    for link in map(urlsplit, links(page)):
        if not link.scheme:
            yield (page.parent / unquote(link.path)).resolve() if link.path else page, link.fragment


def plain(name):
    """Readers of users' files ignore case and underscores in a heading."""
    return name.lower().replace("_", "")


def matching(page, pattern):
    spans = [] if page == PAST_NAMES else code_spans(page)
    return [match for span in spans if (match := re.match(pattern, span))]


@each_page
def test_links_and_anchors_resolve(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in targets(page)
        if not file.exists() or (anchor and unquote(anchor) not in anchors(file))
    ]
    assert not broken


def test_the_readme_links_every_page_of_the_manual():
    linked = {file for file, _ in targets(ROOT / "README.md")}
    assert {page for page in PAGES if page.parent.name == "docs"} <= linked


@each_page
def test_the_files_that_are_named_exist(page):
    ours = matching(
        page, r"(?:pytest (?:-s )?)?((?:drsparse|tests|benchmarks|scripts|tpu)/[\w./]*)"
    )
    configs = matching(page, r"((?:runs|models|tasks|sweeps)/\w+\.(?:gin|toml))")
    paths = [ROOT / match[1] for match in ours] + [ROOT / "gin" / match[1] for match in configs]
    assert not [path for path in paths if not path.exists()]


@each_page
def test_the_python_names_resolve(page):
    for match in matching(page, r"drsparse(\.\w+)+"):
        pkgutil.resolve_name(match[0])


@pytest.fixture(scope="module")
def words_of_the_code():
    folders = ("drsparse", "tpu", "gin", "benchmarks", "tests")
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*"))
    code = (path.read_text("utf-8") for path in paths if path.suffix in (".py", ".gin", ".toml"))
    return set(re.findall(r"\w+", plain(" ".join([*code, *SIGNATURES[Dialect.SBN]]))))


@each_page
def test_the_bare_names_occur_in_the_code(page, words_of_the_code):
    named = [] if page == OTHER_PROGRAMS_NAMES else matching(page, r"(\w+_\w+|([A-Z][a-z]+){2,})$")
    assert not {plain(match[0]) for match in named} - words_of_the_code


def test_the_gin_page_lists_every_class():
    from drsparse.tasks.configuration import CLASSES

    assert {kind.__name__ for kind in CLASSES} <= set(code_spans(ROOT / "docs/gin.md"))


@each_page
def test_the_gin_parameters_exist(page):
    from drsparse.tasks.configuration import CLASSES

    fields = {kind.__name__: {f.name for f in dataclasses.fields(kind)} for kind in CLASSES}
    named = matching(page, rf"({'|'.join(fields)})\.(\w+)")
    assert not [match[0] for match in named if match[2] not in fields[match[1]]]


@pytest.fixture(scope="module")
def flags():
    with contextlib.redirect_stdout(io.StringIO()) as text:
        for command in COMMANDS:
            with contextlib.suppress(SystemExit):
                main([command, "--help"])
    scripts = [path.read_text("utf-8") for path in ROOT.glob("benchmarks/**/*.py")]
    return {"--gin", *re.findall(r"--[\w-]+", " ".join([text.getvalue(), *scripts]))}


@each_page
def test_the_flags_are_those_of_some_command(page, flags):
    named = [] if page == OTHER_PROGRAMS_NAMES else matching(page, r"(?:[a-z]+ )*(--(?!xla)[\w-]+)")
    assert not {match[1] for match in named} - flags

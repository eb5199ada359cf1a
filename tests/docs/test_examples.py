"""Follows each page from top to bottom, as a reader would."""

import doctest
import re
from pathlib import Path

import pytest

from drsparse.formats import read_string
from drsparse.formats.notations import READABLE
from drsparse.formats.pmb.anchored import read_label, split_labels
from tests.docs import shell
from tests.docs.pages import blocks, each_page

pytestmark = [pytest.mark.xdist_group("docs"), pytest.mark.usefixtures("_in_a_readers_folder")]


def run_script(block, page, names):
    for pipeline in shell.pipelines(block.text):
        status, shown = shell.run(pipeline)
        assert status == 0, f"{page}:{block.line}: {pipeline}\n{shown}"


def run_session(block, page, names):
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.text, re.MULTILINE):
        [pipeline] = shell.pipelines(command)
        _, shown = shell.run(pipeline)
        is_same = doctest.OutputChecker().check_output(expected, shown, doctest.ELLIPSIS)
        assert is_same, f"{page}:{block.line}: {command}\n{shown}"


def run_python(block, page, names):
    if not block.text.startswith(">>>"):
        exec(compile("\n" * block.line + block.text, page, "exec"), names)
        return
    test = doctest.DocTestParser().get_doctest(block.text, names, page.name, str(page), block.line)
    result = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(
        test, clear_globs=False
    )
    names.update(test.globs)
    assert not result.failed


def read_meanings(block, page, names):
    entries = list(read_string(block.text, block.language))
    assert entries and not [entry.fault for entry in entries if entry.fault]


def read_labels(block, page, names):
    for heading, lines, _ in split_labels(block.text):
        read_label(heading.split(" ", 1)[1], lines)


RUNNERS = {"sh": run_script, "console": run_session, "python": run_python, "anchored": read_labels}
RUNNERS |= dict.fromkeys(READABLE, read_meanings)


@each_page
def test_the_examples_work(page):
    names = {}
    for block in blocks(page):
        if block.title:
            Path(block.title).parent.mkdir(exist_ok=True)
            Path(block.title).write_text(block.text, "utf-8")
        if block.language in RUNNERS:
            RUNNERS[block.language](block, page, names)
        else:
            is_shown_only = block.language in ("", "text")
            assert block.title or is_shown_only, f"{page}:{block.line}: nothing tests this block"

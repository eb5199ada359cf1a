import doctest
from pathlib import Path


def test_the_examples_of_the_page_on_logic_are_right():
    page = Path(__file__).parents[2] / "docs/logic.md"
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert tried > 20
    assert not failed

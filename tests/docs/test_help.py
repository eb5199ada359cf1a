import re

import pytest

from drsparse.cli.main import COMMANDS, main
from tests.docs import shell

pytestmark = pytest.mark.xdist_group("docs")


@pytest.fixture
def help_of(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def help_of(*words):
        capsys.readouterr()
        with pytest.raises(SystemExit, match="0"):
            main([*words, "--help"])
        return capsys.readouterr().out

    return help_of


def examples(text):
    """Returns the words after each `drsparse` in the examples of a help text."""
    script = "".join(re.findall(r"^examples?:\n((?:  .*\n)+)", text, re.MULTILINE))
    commands = (words for pipeline in shell.pipelines(script) for words in pipeline)
    return [words for program, *words in commands if program == "drsparse"]


def actions(text):
    """Returns the subcommands that a help text offers, as choices or in a list."""
    if choices := re.search(r"^positional arguments:\n  \{(.*)\}", text, re.MULTILINE):
        return choices[1].split(",")
    listed = "".join(re.findall(r"^actions:\n((?:  .*\n)+)", text, re.MULTILINE))
    return re.findall(r"^ {2,4}([a-z]+) ", listed, re.MULTILINE)


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_has_examples_that_the_command_accepts(command, help_of):
    words = command.split()
    subcommands = actions(help_of(*words))
    assert bool(subcommands) == (command in ("tpu", "ulf", "lwfg"))
    found = set()
    for start in (words, *([*words, action] for action in subcommands)):
        shown = examples(help_of(*start))
        assert any(example[: len(start)] == start for example in shown), f"no example of {start}"
        found.update(map(tuple, shown))
    for example in sorted(found):
        assert shell.dry_run(list(example)) == 0

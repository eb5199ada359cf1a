import pytest

from drsparse import DrsparseError, read_one
from drsparse.formats.drawings.latex import format_latex
from tests.gold import meaning


def test_a_box_is_an_array_with_three_rules():
    assert format_latex(meaning("drs([x1, e12], [pred(x1, credit_card, n.01)])")).split("\n") == [
        r"\[",
        r"\vcenter{\kern2pt\hbox{$\,\begin{array}{|l|} \hline",
        r"  x_{1}\;e_{12} \\ \hline",
        r"  \textsf{credit\_card.n.01}(x_{1}) \\",
        r"\hline \end{array}\,$}\kern2pt}",
        r"\]",
    ]


def test_a_word_cannot_become_a_command():
    source = format_latex(meaning(r"drs([x1], [named(x1, }\input{a}%, per)])"))
    assert r"\textsf{\}\textbackslash{}input\{a\}\%}" in source


def test_other_latex_is_refused_by_name():
    with pytest.raises(DrsparseError, match=r"line 1:1: \\drs is not part of the LaTeX"):
        read_one(r"\drs{x}{dog(x)}", "latex")

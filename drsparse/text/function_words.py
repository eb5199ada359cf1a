"""The English words that a meaning may leave without a node, and those that it must not."""

# Grouped as articles and determiners, auxiliaries, prepositions and particles, connectives and
# relative pronouns, adverbs that only presuppose, and interjections.
_FUNCTION_WORDS = """
    a an the this that these those some any such each another other own else both either one lot
    be am is are was were been being have has had having do does did will would shall wo going
    get got used let 's 're 've 'll 'd 'm
    about above across against along alongside amid among amongst around as at away back behind
    below beneath beside besides between beyond by despite down due during except for from in
    including inside into like near of off on onto out outside over past per regarding round since
    than through throughout till to toward towards under until up upon via with within order
    and or but so if whether because although though while whereas when where however thus
    therefore who whom whose which what how there
    also too again still even already yet just ever really then well very
    please oh ah um uh yeah yes ok okay o'clock etc
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
NEGATORS = frozenset(
    "not n't no never nobody nothing none nowhere neither nor without unless".split()  # noqa: SIM905
)
_PRONOUNS = """
    he him his himself she her hers herself it its itself they them their theirs themselves
    this that these those
"""
PRONOUNS = frozenset(_PRONOUNS.split())  # Those that can have an antecedent.
_DEFINITE = "the this that these those my your his her its our their whose 's '"
DEFINITE_DETERMINERS = frozenset(_DEFINITE.split())
_INDEFINITE = "a an any no some another every each either neither"
INDEFINITE_DETERMINERS = frozenset(_INDEFINITE.split())

"""The closed classes of English words that the rewriting of a parse looks at."""

from drsparse.text import wordnet


def is_adverb(word: str) -> bool:
    is_derived = word.endswith("ly") and not wordnet.senses(word, "n")
    return is_derived or word in ("not", "n't", "very", "also", "still", "never", "always")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PREPOSITIONS = _words(
    """
    about above across after against along alongside amid among amongst around as at atop before
    behind below beneath beside besides between beyond by despite down during for from in inside
    into like near of off on onto out outside over past since than through throughout to toward
    towards under underneath until up upon with within without
    """
)
# Of a preposition, as in `next to`.
OPENERS = _words("next close near away far ahead out off outside inside")
BE = _words("am is are was were be been being 's 're 'm")
AUXILIARIES = BE - {"'s"} | _words("has have had do does did will would can could may might must")
RELATIVES = _words("that which who whom")
UNIVERSALS = _words("every each all everyone everybody")
NEGATIVES = _words("not n't n’t no never nobody nothing none neither nor cannot")
PRONOUNS = _words("he she it they him her them his its their theirs hers")
PRIVATIVES = _words("fake false former alleged supposed imaginary would-be counterfeit")
ARTICLES = _words("a an the")
POSSESSIVES = _words("his her its their")
CONJUNCTIONS = _words("and but or while")
DETERMINERS = _words(
    """
    a an the some any no every each all both another other this these those several many few most
    my your his her its our their one two three four five six seven eight nine ten
    """
)
# Nouns that, before `of`, stand for what follows it. The first kind adds nothing to a plural.
GROUPS = _words("group bunch couple number lot pair set piece bit")
PORTIONS = GROUPS | _words("crowd herd flock pack team slice chunk strip pile kind sort")

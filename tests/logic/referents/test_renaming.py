import itertools

from hypothesis import given, settings
from hypothesis import strategies as st

from drsparse.logic.referents.renaming import find_renaming

NAMES = "abcdef"
# Two permutations give every variable the same surroundings, so only guessing tells them apart.
REGULAR = st.tuples(st.permutations(NAMES), st.permutations(NAMES)).map(
    lambda images: [("to", pair) for image in images for pair in zip(NAMES, image, strict=True)]
)
ANY = st.lists(
    st.tuples(st.sampled_from("pq"), st.tuples(*[st.sampled_from(NAMES)] * 2)), max_size=5
)


def renamed(facts, renaming):
    return {(label, tuple(renaming[name] for name in names)) for label, names in facts}


@settings(max_examples=150)
@given(REGULAR | ANY, REGULAR | ANY, st.permutations(NAMES))
def test_a_renaming_is_found_exactly_where_brute_force_finds_one(first, other, image):
    for second in (other, sorted(renamed(first, dict(zip(NAMES, image, strict=True))))):
        every = (dict(zip(NAMES, p, strict=True)) for p in itertools.permutations(NAMES))
        found = find_renaming(first, second)
        if found is None:
            assert all(renamed(first, renaming) != set(second) for renaming in every)
        else:
            assert renamed(first, found) == set(second) and len(set(found.values())) == len(found)


def test_the_search_gives_up_when_its_budget_is_spent():
    small = [("to", (n, (n + 1) % 3)) for n in range(3)]
    large = [("to", (3 + n, 3 + (n + 1) % 4)) for n in range(4)]
    assert find_renaming(small + large, small + large) is not None
    assert find_renaming(small + large, small + large, budget=0) is None

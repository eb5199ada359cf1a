"""What the tests of both pages use: a stand-in parser, and measurements of a page."""

import re
import threading

from drsparse.formats import Note
from drsparse.formats.entry import Sentence
from drsparse.formats.pmb import sbn_multiline
from drsparse.parsers.parser import Parse
from drsparse.text.words import Word

MARKUP = "</script><script>document.title='ran'</script><img/src=x/onerror=document.title='ran'>"
SECONDS = 120  # Nothing waits this long unless it has failed, however busy the machine is.

TOM_SLEEPS, TOM_IS_AWAKE = "Tom sleeps.", "Tom does not sleep."
CAR, BIKE, RIDES = "Tom didn't buy a car.", "Mary bought a bike.", "She rides it daily."
FARMERS, CHOICE = "Every farmer owns a donkey.", "If it rains, she can walk or run."
ARTICLE = " ".join([CAR, BIKE, RIDES, FARMERS, CHOICE] * 2)
# Each row is a word and its SBN. A word after `?` is doubtful, and one with no SBN is dropped.
_SENTENCES = {
    TOM_SLEEPS: 'Tom male.n.02 Name "Tom"|sleeps sleep.v.01 Agent -1',
    TOM_IS_AWAKE: 'Tom male.n.02 Name "Tom"|not NEGATION <1|sleep sleep.v.01 Agent -1',
    CAR: 'Tom male.n.02 Name "Tom"|n\'t NEGATION <1|buy buy.v.01 Agent -1 Theme +1|car car.n.01',
    BIKE: 'Mary female.n.02 Name "Mary"|bought buy.v.01 Agent -1 Theme +1|bike bike.n.01',
    RIDES: "She female.n.02 ANA -3|?rides ride.v.02 Agent -1 Theme +1|it entity.n.01 ANA -3|daily ",
    FARMERS: "Every NEGATION <1|farmer farmer.n.01|Every NEGATION <1"
    "|owns own.v.01 Pivot -1 Theme +1|donkey donkey.n.02",
    CHOICE: "If CONDITION <1|rains rain.v.01|If CONSEQUENCE <1|she female.n.02 ANA -7"
    "|can POSSIBILITY <1|or NEGATION <1|or NEGATION <1|walk walk.v.01 Agent -1"
    "|or NEGATION <2|run run.v.01 Agent -2",
    MARKUP: f'{MARKUP} male.n.02 Name "{MARKUP}"',
}


class StandIn:
    """Parses texts that are made of the sentences above. It waits while `is_running` is clear."""

    def __init__(self):
        self.is_running, self.is_asked = threading.Event(), threading.Event()
        self.is_running.set()

    def parse(self, text):
        self.is_asked.set()
        self.is_running.wait()
        lines, sentences, dropped, doubtful, opened = [], [], [], [], 0
        for found in re.finditer("|".join(map(re.escape, _SENTENCES)), text):
            rows = _SENTENCES[found[0]].split("|")
            if sentences:
                first = f"{found.start()}-{text.index(' ', found.start())}"
                lines.append(f"CONTINUATION <{opened + 1} % [{first}]")
            sentences.append(Sentence(*found.span(), 0.75))
            opened = sum(bool(re.search(r" <\d$", row)) for row in rows)
            for marked, _, sbn in (row.partition(" ") for row in rows):
                start = text.index(word := marked.lstrip("?"), found.start())
                doubtful += [((start, start + len(word)),)] * (word != marked)
                if sbn:
                    lines.append(f"{sbn} % [{start}-{start + len(word)}]")
                else:
                    dropped.append(Word(word, start, start + len(word)))
        if not sentences:
            return Parse(text, fault="the stand-in does not know this text")
        [entry] = sbn_multiline.read("\n".join(lines))
        notes = tuple(Note(n.spans, 0.3 if n.spans in doubtful else 0.9) for n in entry.notes)
        return Parse(text, entry.meaning, None, notes, (), tuple(dropped), tuple(sentences))


# The least ratio, by WCAG 2, between any text and what is behind it.
_CONTRAST = """() => {
  const rgba = (colour) => [...colour.match(/[\\d.]+/g).map(Number), 1];
  const linear = (part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
  const luminance = (colour) => [0.2126, 0.7152, 0.0722]
    .reduce((sum, share, at) => sum + share * linear(colour[at] / 255), 0.05);
  const marker = document.querySelector("feFlood");
  const ratios = [...document.querySelectorAll("body :not(script, option)")]
    .filter((element) => [...element.childNodes].some((node) => node.data?.trim()) || element.value)
    .map((element) => {
      let [opacity, behind] = [1, null];
      for (let outer = element; outer; outer = outer.parentElement) {
        const style = getComputedStyle(outer);
        opacity *= style.opacity;
        if (style.filter.includes("marker")) behind ??= rgba(getComputedStyle(marker).floodColor);
        if (rgba(style.backgroundColor)[3]) behind ??= rgba(style.backgroundColor);
      }
      const ink = rgba(getComputedStyle(element).color);
      const seen = behind.map((part, at) => part + opacity * ink[3] * (ink[at] - part));
      return Math.exp(Math.abs(Math.log(luminance(seen) / luminance(behind))));
    });
  return Math.min(...ratios);
}"""
# How far the page or a picture juts out, and the most that a picture has had to shrink.
_FIT = """() => {
  const pictures = [...document.querySelectorAll(".picture svg")];
  const boxes = pictures.map((picture) => picture.getBoundingClientRect());
  const { scrollWidth, clientWidth } = document.documentElement;
  return [
    Math.max(scrollWidth, ...boxes.map((box) => box.right)) - clientWidth,
    Math.min(...boxes.map((box, at) => box.width / pictures[at].getAttribute("width"))),
  ];
}"""


def assert_legible(page):
    """In light and in dark, the page needs no sideways scroll and all its text stands out."""
    overflow, scale = page.evaluate(_FIT)
    assert overflow <= 0 and scale > 0.75
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert 4.5 <= page.evaluate(_CONTRAST) <= 21


def wait_until_drawn(page):
    page.wait_for_selector("main[aria-busy=false]", state="attached")


def is_in_sight(locator):
    """Tells whether an element is in the window, with nothing over its start."""
    return locator.evaluate(
        """(element) => {
          const { left, top } = element.getClientRects()[0];
          return element.contains(document.elementFromPoint(left + 4, top + 10));
        }"""
    )

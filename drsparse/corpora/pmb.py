"""The TFDS builder of the Parallel Meaning Bank."""

import functools
import re
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import tensorflow_datasets as tfds

from drsparse import buckets
from drsparse.corpora.archive import file_names, read_texts
from drsparse.corpora.pairs import PairsBuilder, with_raw_texts
from drsparse.errors import DrsparseError
from drsparse.formats import Entry, read_string

_LANGUAGES = ("en", "de", "it", "nl")
_SBN_RELEASE, _FIRST_RELEASE = "5.1.0", "2.2.0"
_RELEASES = {
    _FIRST_RELEASE: ("en",),
    "3.0.0": _LANGUAGES,
    "4.0.0": _LANGUAGES,
    _SBN_RELEASE: _LANGUAGES,
}
_RELEASE = re.compile(r"(?<![\d.])[1-9]\.\d\.\d(?!\d)")
_LANGUAGE = rf"(?:^|/)(?:(?P<language>{'|'.join(_LANGUAGES)})/)"
_CLAUSES = re.compile(
    rf"{_LANGUAGE}?(?P<tier>gold|silver)/(?P<split>train|dev|test)\.txt(?P<raw>\.raw)?(\.xz)?$"
)
_SBN = re.compile(
    rf"{_LANGUAGE}(?:train/(?P<tier>gold|silver)|(?P<split>dev|test)/standard)\.sbn(\.xz)?$"
)


class _Place(NamedTuple):
    config: str
    split: str
    is_raw: bool


class Pmb(PairsBuilder):
    """The Parallel Meaning Bank (Abzianidze et al., EACL 2017; https://pmb.let.rug.nl)."""

    VERSION = tfds.core.Version("1.0.0")  # Of our format. The config names the PMB's release.
    BUILDER_CONFIGS: ClassVar = [
        tfds.core.BuilderConfig(name=f"{release}_{language}_{tier}")
        for release, languages in reversed(_RELEASES.items())
        for language in languages
        for tier in ("gold", "silver")
    ]

    @property
    def _release(self) -> str:
        return str(self.builder_config.name.partition("_")[0])

    @property
    def url(self) -> str:
        name = "pmb-" if self._release == _SBN_RELEASE else "exp_data_"
        return f"https://pmb.let.rug.nl/releases/{name}{self._release}.zip"

    def is_offered(self) -> bool:
        """Whether the source holds this config or, with no source, it is of the newest release."""
        if self.source is None:
            return self._release == _SBN_RELEASE
        places = _survey(buckets.local_once(str(self.source)))
        if not any(place.config in self.builder_configs and not place.is_raw for place in places):
            raise DrsparseError(
                f"holds no meanings of the PMB's releases {', '.join(_RELEASES)}; expected files "
                "such as en/train/gold.sbn or en/gold/train.txt",
                path=self.source,
            )
        # Any split will do: in 3.0.0, Italian and Dutch have gold dev and test sets alone.
        return any(p.config == self.builder_config.name and not p.is_raw for p in places)

    def _split_generators(self, dl_manager: tfds.download.DownloadManager) -> dict[str, Any]:
        source, config = self._fetch(dl_manager), self.builder_config.name
        paths = {place: path for place, path in _survey(source).items() if place.config == config}
        contents = dict(read_texts(source, set(paths.values()).__contains__))
        self.info.metadata["release"] = self._release
        is_sbn = self._release == _SBN_RELEASE

        def read(place: _Place) -> list[Entry]:
            path = paths[place]
            entries = read_string(contents[path], "sbn" if is_sbn else "clf", path)
            if is_sbn:
                return list(entries)
            if not (raw := paths.get(place._replace(is_raw=True))):
                raise DrsparseError("has no .raw file of texts beside it", path=path)
            return with_raw_texts(entries, contents[raw], raw)

        if not (places := [place for place in paths if not place.is_raw]):
            raise DrsparseError(f"holds no meanings of pmb/{config}", path=source)
        dialect = None if is_sbn else self._release
        return {
            place.split: self._generate_examples(
                place.split, self._pairs(place.split, own, dialect)
            )
            for place in places
            if (own := read(place))
        }


def _survey(source: Path) -> dict[_Place, str]:
    return _survey_at(source.resolve(), source.exists() and source.stat().st_mtime_ns)


@functools.lru_cache(maxsize=1)
def _survey_at(source: Path, version: int) -> dict[_Place, str]:
    """Returns the path of each PMB file in a source, under its config and split.

    A file's release is the last one that its path names. `version` only keys the cache.
    """
    found: dict[_Place, str] = {}
    for path in file_names(source):
        if not (match := (sbn := _SBN.search(path)) or _CLAUSES.search(path)):
            continue
        named = _RELEASE.findall(f"{source.name}/{path}")
        release = named[-1] if named else _SBN_RELEASE if sbn else _FIRST_RELEASE
        config = f"{release}_{match['language'] or 'en'}_{match['tier'] or 'gold'}"
        place = _Place(config, match["split"] or "train", not sbn and bool(match["raw"]))
        # The folder `split` has the same documents as `seq2seq`, with their ids.
        if bool(sbn) == (release == _SBN_RELEASE) and (place not in found or "split/" in path):
            found[place] = path
    return found

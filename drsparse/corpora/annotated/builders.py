"""The TFDS builders of the annotated corpora. Each example is a `Document` as JSON."""

from typing import Any, ClassVar

import msgspec
import tensorflow_datasets as tfds

from drsparse.corpora.annotated.sources import SOURCES
from drsparse.corpora.builder import Builder


class Annotated(Builder, skip_registration=True):  # type: ignore[call-arg]
    """The builder of the corpus that `SOURCES` has under the subclass's name."""

    VERSION = tfds.core.Version("1.0.0")  # Of our format.
    BUILDER_CONFIGS: ClassVar = [tfds.core.BuilderConfig(name="documents")]

    @property
    def url(self) -> str:
        return SOURCES[self.name].url

    def _credit(self) -> dict[str, str]:
        return {"citation": SOURCES[self.name].citation}

    def _features(self) -> dict[str, Any]:
        return {name: tfds.features.Text() for name in ("id", "text", "document")}

    def _split_generators(self, dl_manager: tfds.download.DownloadManager) -> dict[str, Any]:
        self.info.metadata["release"] = self.name
        return {
            split: self._generate_examples(
                split,
                enumerate(
                    {"id": own.id, "text": own.text, "document": msgspec.json.encode(own).decode()}
                    for own in documents
                ),
            )
            for split, documents in SOURCES[self.name].documents(self._fetch(dl_manager)).items()
        }


class Ewt(Annotated):
    """The English Web Treebank of Universal Dependencies."""


class Gum(Annotated):
    """The Georgetown University Multilayer corpus: dependencies and coreference."""


class Semcor(Annotated):
    """SemCor: texts of the Brown corpus with WordNet 3.0 senses."""


class Gap(Annotated):
    """GAP: passages of Wikipedia, each with a pronoun and two names."""


class Litbank(Annotated):
    """LitBank: coreference in the openings of 100 novels."""

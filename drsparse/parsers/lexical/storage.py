"""What a lexical model keeps in its directory, besides its weights."""

import dataclasses
from pathlib import Path

from drsparse.models.lexical import LexicalConfig
from drsparse.parsers import directory
from drsparse.parsers.lexical.confidence import Calibration
from drsparse.parsers.lexical.inventory import Inventory
from drsparse.parsers.lexical.model import Lexical
from drsparse.parsers.lexical.pieces import Pieces
from drsparse.parsers.lexical.search import LinkConfig

KIND = "lexical"


@dataclasses.dataclass(frozen=True)
class Stored:
    """The settings in a lexical model's `model.json`."""

    network: LexicalConfig
    links: LinkConfig
    inventory: Inventory
    calibration: Calibration = dataclasses.field(default_factory=Calibration)


def write(folder: Path, model: Lexical, links: LinkConfig, calibration: Calibration) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    model.pieces.write(folder)
    stored = Stored(model.config, links, model.inventory, calibration)
    directory.write_settings(folder, KIND, stored, indent=0)


def read_settings(folder: Path) -> Stored:
    return directory.read_settings(folder, KIND, Stored)


def read(folder: Path) -> tuple[Lexical, LinkConfig, Calibration]:
    stored = read_settings(folder)
    model = Lexical(stored.network, stored.inventory, Pieces.read(folder))
    return model, stored.links, stored.calibration

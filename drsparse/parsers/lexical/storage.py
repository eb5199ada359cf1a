"""What a lexical model keeps in its directory, besides its weights."""

import dataclasses
from pathlib import Path

from drsparse.models.lexical import LexicalConfig
from drsparse.parsers import directory
from drsparse.parsers.lexical.inventory import Inventory
from drsparse.parsers.lexical.model import Lexical
from drsparse.parsers.lexical.pieces import Pieces
from drsparse.parsers.lexical.search import LinkConfig

KIND = "lexical"


@dataclasses.dataclass(frozen=True)
class _Stored:
    network: LexicalConfig
    links: LinkConfig
    inventory: Inventory


def write(folder: Path, model: Lexical, links: LinkConfig) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    model.pieces.write(folder)
    directory.write_settings(folder, KIND, _Stored(model.config, links, model.inventory), indent=0)


def read(folder: Path) -> tuple[Lexical, LinkConfig]:
    stored = directory.read_settings(folder, KIND, _Stored)
    return Lexical(stored.network, stored.inventory, Pieces.read(folder)), stored.links

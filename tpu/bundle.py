"""The archive that a slice starts from: our code, the user's, the configs, and what to install."""

import importlib.metadata
import io
import tarfile
from collections.abc import Iterable, Mapping
from pathlib import Path

import drsparse
from drsparse.files import shipped
from drsparse.training.user_modules import NO_MODULES, Modules

from .request import CONFIGS


def write_bundle(path: Path, configs: Mapping[str, str], modules: Modules = NO_MODULES) -> None:
    """Writes the archive of drsparse, the user's `modules`, `configs` and the requirements."""
    package = Path(drsparse.__file__).parent
    folders = {"": package} | {name: shipped(name) for name in ("gin", "data", "tpu")}
    texts = {f"{CONFIGS}/{name}": text for name, text in configs.items()}
    texts |= _requirements(modules.installed)
    with tarfile.open(path, "w:gz", compresslevel=1, dereference=True) as archive:
        for name, folder in folders.items():
            if folder.parent != package:
                archive.add(folder, Path("code/drsparse", name).as_posix(), filter=_is_source)
        for name, module in modules.own.items():
            archive.add(module, f"code/{name}", filter=_is_source)
        for name, text in texts.items():
            member = tarfile.TarInfo(name)
            member.size = len(content := text.encode())
            archive.addfile(member, io.BytesIO(content))


def _is_source(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
    name = member.name.rpartition("/")[2]
    return None if name == "__pycache__" or name.startswith(".") else member


def _requirements(imported: Iterable[str]) -> dict[str, str]:
    """Returns the slice's requirements and constraints files, with this machine's versions.

    `imported` names the installed modules that the user's own code needs.
    """
    needed = [
        line for line in importlib.metadata.requires("drsparse") or [] if "extra ==" not in line
    ]
    providers = importlib.metadata.packages_distributions() if imported else {}
    needed += sorted({name for module in imported for name in providers.get(module, ())})
    names = {each.name for each in importlib.metadata.distributions()}
    versions = {name: importlib.metadata.version(name) for name in filter(None, names)}
    pins = (f"{name}=={version.partition('+')[0]}\n" for name, version in sorted(versions.items()))
    return {
        "requirements.txt": "".join(f"{line}\n" for line in [*needed, "jax[tpu]"]),
        "constraints.txt": "".join(pins),
    }

"""Paths in Google Cloud Storage. The rest of drsparse works on local copies of them.

`pathlib` would turn `gs://b` into the local `gs:/b`, so such a path stays a string.
"""

import atexit
import contextlib
import functools
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

from drsparse.errors import DrsparseError
from drsparse.scratch import scratch_folder

Location: TypeAlias = str | os.PathLike[str]
_SCHEME = "gs://"


def in_bucket(path: Location) -> bool:
    """Whether `path` is in a bucket. Raises if it is any other kind of address."""
    text = os.fspath(path)
    if "://" in text and not (text.startswith(_SCHEME) and text.removeprefix(_SCHEME).strip("/")):
        raise DrsparseError("is neither a local path nor like gs://BUCKET/PATH", path=text)
    return text.startswith(_SCHEME)


def join(path: Location, *names: str) -> str:
    """Joins names on to a local path or a bucket's URL."""
    if in_bucket(path):
        return "/".join([os.fspath(path).rstrip("/"), *names])
    return str(Path(path, *names).expanduser())


@contextlib.contextmanager
def reaching(url: Location) -> Iterator[Any]:
    """Gives the `gcsfs` file system, and turns its errors into a `DrsparseError` about `url`."""
    os.environ.setdefault("GCSFS_NO_TELEMETRY", "1")  # Which would probe for a metadata server.
    import aiohttp
    import gcsfs
    import google.api_core.exceptions
    import google.auth.exceptions
    import grpc

    # gcsfs asks over gRPC what kind of bucket it is, and reads and writes some kinds that way too.
    refusals = (
        *(gcsfs.retry.HttpError, aiohttp.ClientError, google.auth.exceptions.GoogleAuthError),
        *(google.api_core.exceptions.GoogleAPIError, grpc.RpcError),
    )
    try:
        yield gcsfs.GCSFileSystem(use_listings_cache=False)  # Other machines write there too.
    except FileNotFoundError:
        raise DrsparseError("no such file, folder or bucket", path=url) from None
    except (OSError, ValueError, *refusals) as error:
        cause = str(error).strip().splitlines()[-1:] or [type(error).__name__]
        raise DrsparseError(
            f"cannot reach the bucket ({cause[0]}); check its name, and your access with "
            "`gcloud auth application-default login`",
            path=url,
        ) from None


def files(path: Location) -> list[str]:
    """Returns the names of the files under a folder, local or not, which need not exist."""
    if not in_bucket(path):
        folder = Path(path).expanduser()
        return [file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()]
    prefix = join(path, "").removeprefix(_SCHEME)
    with reaching(path) as storage:
        found = storage.find(prefix)
    names = [name.removeprefix(prefix) for name in found if name.startswith(prefix)]
    # An object's name may be anything, and must not lead out of the folder that it is copied to.
    return [name for name in names if not {"", ".", ".."} & set(name.split("/"))]


def is_folder(path: Location) -> bool:
    return bool(files(path)) if in_bucket(path) else Path(path).expanduser().is_dir()


def read(path: Location) -> bytes | None:
    """Returns the content of a file, local or not, unless there is no such file."""
    if not in_bucket(path):
        return Path(path).read_bytes() if Path(path).is_file() else None
    with reaching(path) as storage, contextlib.suppress(FileNotFoundError):
        return bytes(storage.cat_file(path))
    return None


def remove(path: Location) -> None:
    """Deletes a file, local or not, if it is there."""
    if not in_bucket(path):
        Path(path).unlink(missing_ok=True)
        return
    with reaching(path) as storage, contextlib.suppress(FileNotFoundError):
        storage.rm_file(path)


def scratch() -> Path:
    """Returns a new temporary folder, which is removed when the process exits."""
    stack = contextlib.ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(scratch_folder())


def local(path: Location, wanted: Callable[[str], object] = bool) -> Path:
    """Returns `path` if it is local, or else downloads it and returns the copy.

    Of a folder, only the files whose names `wanted` accepts are downloaded.
    """
    if not in_bucket(path):
        return Path(path).expanduser()
    copy = scratch() / Path(path).name
    if names := files(path):
        download(path, copy, filter(wanted, names))
    else:
        with reaching(path) as storage:
            storage.get_file(path, str(copy))
    return copy


@functools.cache
def local_once(path: str) -> Path:
    """Returns `local(path)`, but downloads each path only once in a process."""
    return local(path)


def download(url: Location, folder: Path, names: Iterable[str]) -> None:
    """Copies some files of a bucket's folder to a local one."""
    with reaching(url) as storage:
        for name in names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            storage.get_file(join(url, name), str(folder / name))


def upload(file: Path, url: Location) -> None:
    """Copies a file to a bucket, where it appears whole or not at all."""
    with reaching(url) as storage:
        storage.put_file(str(file), url)

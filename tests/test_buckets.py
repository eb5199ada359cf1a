"""gs:// paths, through the real clients, against a fake bucket on loopback."""

import json
import os
import time
from pathlib import Path

import pytest

import drsparse
from drsparse import buckets
from drsparse.cli.main import main
from drsparse.training import locks
from tests import fake_storage

SBN = "It rains.\train.v.01 Time +1 time.n.08 EQU now\n"


def test_the_toolkit_reads_and_writes_a_bucket(bucket, capsys):
    fake_storage.put(bucket, "gs://bucket/a.sbn", SBN.encode())
    assert main(["convert", "gs://bucket/a.sbn", "--to", "clf", "-o", "gs://bucket/b/a.clf"]) == 0
    assert b'rain "v.01"' in fake_storage.place(bucket, "gs://bucket/b/a.clf").read_bytes()
    assert main(["score", "gs://bucket/b/a.clf", "gs://bucket/b/a.clf", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["f1"] == 1


def test_a_corpus_is_prepared_from_and_into_a_bucket(bucket, capsys):
    from drsparse.corpora.corpus import Corpus

    fake_storage.put(bucket, "gs://bucket/mine.sbn", SBN.encode())
    for _ in range(2):
        assert (
            main(["data", "own", "--source=gs://bucket/mine.sbn", "--data-dir=gs://bucket/d"]) == 0
        )
        assert "in gs://bucket/d/own/pairs/1.0.0" in capsys.readouterr().out
    assert [e.text for e in Corpus("own", "gs://bucket/d").entries("train")] == ["It rains."]


def test_a_model_is_exported_to_and_loaded_from_a_bucket(bucket):
    run = Path(__file__).with_name("stored") / "run-1"
    assert main(["export", str(run), "-o", "gs://bucket/model"]) == 0
    assert main(["export", str(run), "-o", "gs://bucket/model"]) == 2
    text = "Tom saw a dog."
    assert drsparse.load("gs://bucket/model").parse(text) == drsparse.load(run).parse(text)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("gs://bucket/missing.sbn", "no such file"),
        ("gs://forbidden/a.sbn", "cannot reach the bucket"),
        ("s3://bucket/a.sbn", "neither a local path"),
        ("gs://", "neither a local path"),
    ],
)
def test_a_bad_address_is_named_with_its_cause(bucket, capsys, path, cause):
    assert main(["check", path]) == 2
    said = capsys.readouterr().err
    assert said.startswith(f"{path}: ")
    assert cause in said


@pytest.mark.parametrize("kind", ["ServiceUnavailable", "Unauthenticated", "RetryError"])
def test_a_failure_of_gcsfss_grpc_calls_is_named_with_its_cause(bucket, capsys, monkeypatch, kind):
    import gcsfs
    from google.api_core import exceptions

    async def fail(*_):
        raise getattr(exceptions, kind)("no answer", *[None] * (kind == "RetryError"))

    # The default class makes this call before any other, though not to a server without TLS.
    monkeypatch.setattr(gcsfs.GCSFileSystem, "_get_bucket_layout", fail)
    assert main(["check", "gs://bucket/a.sbn"]) == 2
    said = capsys.readouterr().err
    assert said.startswith("gs://bucket/a.sbn: cannot reach the bucket")
    assert "no answer" in said


def test_an_objects_name_cannot_lead_out_of_its_copy(bucket):
    for name in ("up/../../outside", "up/inside"):
        fake_storage.put(bucket, f"gs://bucket/{name}", b"")
    assert buckets.files("gs://bucket/up") == ["inside"]


def test_a_lease_shuts_others_out_until_it_is_released_or_lapses(bucket):
    folder = "gs://bucket/leased"
    with locks.holding(folder), pytest.raises(locks.HeldError), locks.holding(folder):
        pass
    fake_storage.put(bucket, f"{folder}/.lock/3", b"held")
    os.utime(
        fake_storage.place(bucket, f"{folder}/.lock/3"), (0, time.time() - 2 * locks.LEASE_SECONDS)
    )
    with locks.holding(folder):
        assert buckets.files(folder) == [".lock/4"]
    assert buckets.files(folder) == []


def test_a_dry_run_tells_a_live_lease_from_a_dead_one(bucket, monkeypatch):
    monkeypatch.setattr(locks, "LEASE_SECONDS", 3.0)
    folder = "gs://bucket/leased"
    assert not locks.is_held(folder)
    with locks.holding(folder):
        assert locks.is_held(folder)
    fake_storage.put(bucket, f"{folder}/.lock/3", b"held")
    assert not locks.is_held(folder)

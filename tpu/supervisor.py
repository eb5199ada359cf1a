"""Sees a launch through: creates its slices, follows them, replaces lost ones, and cleans up."""

import contextlib
import dataclasses
import logging
import sys
import time

from drsparse.errors import DrsparseError

from . import gcloud, homes, slices
from .launch import Launch
from .request import check_bucket
from .slices import JOB_LABEL, QUEUED, VM, Seen, Slice

# In polls, which are 20 seconds apart.
_CAPACITY_TRIES = 10
_SILENT_POLLS = 30  # Of a slice that is up, and has sent no log.
_BLIND_POLLS = 30  # On which gcloud fails.
_MOST_RESTARTS = 50
_log = logging.getLogger(__name__)


@dataclasses.dataclass
class _Followed:
    """A slice, and what is known of it.

    Attributes:
        is_new: Whether this launch asked for the slice, and has not yet seen its job start.
    """

    slice: Slice
    home: str
    state: str = ""
    is_new: bool = False
    shown: int = 0
    silent: int = 0
    restarts: int = 0
    ending: str | None = None


class Supervisor:
    def __init__(self, launch: Launch) -> None:
        self._launch, self._job = launch, launch.request.digest
        self._all = [_Followed(one, launch.home(one)) for one in launch.machines.slices()]
        self._paying: list[_Followed] = []
        self._staged, self._is_clean = False, True

    def run(self, detach: bool = False) -> bool:
        """Returns whether all went well. However it ends, it names each slice that it leaves."""
        machines = self._launch.machines
        existing = [self._ours(each.slice) for each in self._all]
        homes.remember(machines.place, machines.name, {e.slice.name: e.home for e in self._all})
        try:
            for each, exists in zip(self._all, existing, strict=True):
                self._attach(each, exists)
            if not detach:
                self._follow()
        except BaseException:
            for each in [each for each in self._paying if each.is_new]:
                self._abandon(each)
            raise
        finally:
            self._announce()
        return self._is_clean and all(each.ending in (None, "0") for each in self._all)

    def _ours(self, one: Slice) -> bool:
        """Returns whether the slice exists, and raises if its name is another's."""
        other = dataclasses.replace(one, group=VM if one.group == QUEUED else QUEUED)
        own = one.look()
        if not (seen := own or other.look()):
            return False
        if own and seen.labels.get(JOB_LABEL) == self._job:
            return True
        whose = "another drsparse job's" if JOB_LABEL in seen.labels else "not drsparse's"
        raise DrsparseError(
            f"{one.name} exists in {one.place.zone} ({seen.state}) and is {whose}, so it is left "
            "as it is; choose another --name"
        )

    def _attach(self, each: _Followed, exists: bool) -> None:
        if exists:
            _log.info(
                "reattaching to %s, which keeps the code that it started with", each.slice.name
            )
            self._paying.append(each)
        elif (status := homes.exit_status(each.home)) == "0":
            _log.info("%s has already finished", each.slice.name)
            each.ending = status
        else:
            if status:
                homes.forget_exit(each.home)
            each.shown = len(homes.log(each.home) or "")
            self._create(each)

    def _create(self, each: _Followed) -> None:
        if not self._staged:
            check_bucket(self._launch.request)
            _log.info("staging code and data in %s", self._launch.request.home)
            self._launch.write_files()
            for words in self._launch.staging():
                gcloud.run(*words)
            self._staged = True
        each.is_new, each.silent = True, 0
        self._paying += [each] * (each not in self._paying)
        for attempt in range(1, _CAPACITY_TRIES + 1):
            _log.info("creating %s, which costs money until it is deleted", each.slice.name)
            try:
                gcloud.run(*self._launch.creation(each.slice))
            except gcloud.CapacityError as error:
                if attempt == _CAPACITY_TRIES or not each.slice.delete(self._job):
                    advice = "try another --zone, or wait for a slice with --queued"
                    raise DrsparseError(f"{error}; {advice}") from None
                _log.info("%s has no capacity now; trying again", each.slice.place.zone)
                time.sleep(slices.POLL_SECONDS * attempt)
            except gcloud.GcloudError as error:
                raise DrsparseError(error.cause) from None  # Not one that following may wait out.
            else:
                return

    def _follow(self) -> None:
        blind = 0
        while self._paying:
            try:
                for each in list(self._paying):
                    self._poll(each)
                blind = 0
            except gcloud.GcloudError as error:
                if (blind := blind + 1) == _BLIND_POLLS:
                    raise
                _log.warning("%s; trying again", error)
            time.sleep(slices.POLL_SECONDS * bool(self._paying))

    def _poll(self, each: _Followed) -> None:
        # In this order, since a slice writes its log, then its status, and then deletes itself.
        seen, status = each.slice.look(), homes.exit_status(each.home)
        self._show_log(each)
        if status:
            self._end(each, status, homes.ending(status))
        elif not seen or seen.is_withdrawn or seen.labels.get(JOB_LABEL) != self._job:
            self._end(each, homes.STOPPED, "was deleted by someone else")
        elif seen.failure:
            self._end(each, "failed", f"got no machine: {seen.failure}")
        elif seen.is_lost:
            self._replace(each, seen)
        else:
            self._wait(each, seen)

    def _show_log(self, each: _Followed) -> None:
        text = homes.log(each.home) or ""
        if new := text[each.shown :]:
            prefix = f"[{each.slice.name}] " * (len(self._all) > 1)
            print(*(prefix + line for line in new.splitlines() if line), sep="\n", file=sys.stderr)
            each.shown, each.is_new = len(text), False

    def _wait(self, each: _Followed, seen: Seen) -> None:
        if seen.state != each.state:
            _log.info("%s is %s", each.slice.name, seen.state)
        each.state = seen.state
        each.silent += seen.is_up and (each.is_new or not each.shown)
        if each.silent == _SILENT_POLLS:
            self._end(each, "failed", f"is up, but sends no log to the bucket. {_peek(each.slice)}")

    def _replace(self, each: _Followed, seen: Seen) -> None:
        each.restarts += 1
        if each.restarts > _MOST_RESTARTS:
            self._end(each, "failed", f"was lost {each.restarts} times; launch again to go on")
            return
        _log.info("%s is %s; replacing it, to resume", each.slice.name, seen.state)
        if not each.slice.delete(self._job):
            raise DrsparseError(f"cannot replace {each.slice.name}")
        self._create(each)

    def _end(self, each: _Followed, status: str, words: str) -> None:
        _log.info("%s %s", each.slice.name, words)
        each.ending = status
        self._is_clean &= each.slice.delete(self._job)
        self._paying.remove(each)

    def _abandon(self, each: _Followed) -> None:
        """Marks the slice first, so that if it comes up after all, it deletes itself."""
        with contextlib.suppress(gcloud.GcloudError, KeyboardInterrupt):
            homes.mark_stopped(each.home)
        each.slice.delete(self._job)
        self._paying.remove(each)

    def _announce(self) -> None:
        machines = self._launch.machines
        if self._paying:
            _log.warning(
                "STILL RUNNING, AND COSTING MONEY: %s. A slice deletes itself when its job ends, "
                "or after %.3g hours.\nRun the same command to reattach, or end it now with:\n"
                "  drsparse tpu stop --name=%s --project=%s --zone=%s",
                ", ".join(each.slice.name for each in self._paying),
                machines.seconds / 3600,
                *(machines.name, machines.place.project, machines.place.zone),
            )


def _peek(one: Slice) -> str:
    """Returns the end of what a silent machine says, over SSH."""
    command = "--command=tail -n 20 ${DRSPARSE_JOB_FOLDER:-/var/lib/drsparse}/*.txt"
    advice = "Check that its service account may write there."
    try:
        return f"{advice} It says:\n{gcloud.run(*one.place.words(VM, 'ssh', one.name, command))}"
    except gcloud.GcloudError as error:
        return f"{advice} SSH failed too: {error}"

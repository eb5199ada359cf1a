"""Sees a launch through: creates its slices, follows them, replaces lost ones, and cleans up."""

import contextlib
import dataclasses
import logging
import sys
import time

from drsparse.errors import DrsparseError

from . import agent, gcloud, homes, slices
from .launch import QUEUE_HOURS, Launch
from .request import check_bucket
from .slices import JOB_LABEL, QUEUED, SECONDS_LABEL, VM, Seen, Slice

# In polls, which are 20 seconds apart.
_CREATION_TRIES = 10
_SILENT_POLLS = 30  # Of a slice that is up, and gives no sign of life.
_FAILED_POLLS = 30  # On which gcloud fails.

_GRACE_SECONDS = 900  # After its deadline, for a slice to save and to delete itself.
_SSH_SECONDS = 180  # A frozen host may never answer, and its deletion waits for this.
_MOST_RESTARTS = 50
_MOST_DEATHS = 5  # Fewer, since a job that freezes its hosts would kill every slice.
_MOST_HOSTS_SHOWN, _LAST_LINES = 7, 10
_FINAL = (agent.FINISHED, agent.STOPPED, agent.TIMED_OUT)  # Whatever has become of the slice.
_log = logging.getLogger(__name__)


@dataclasses.dataclass
class _Heartbeat:
    """Counts the polls for which one machine has looked dead.

    Attributes:
        heard: When the host that has been quiet for longest last sent its log.
        silent: Polls for which that has not changed.
        unresponsive: Polls for which the cloud has said so, while the log has not grown.
    """

    heard: float | None = None
    silent: int = 0
    unresponsive: int = 0

    def count(self, seen: Seen, logs: list[gcloud.File], has_grown: bool) -> None:
        node, times = seen.node, [agent.timestamp(log.written) for log in logs]
        heard = min((time for time in times if node and time >= node.created), default=None)
        is_up = seen.state == "ACTIVE" or bool(node and node.state != "CREATING")
        self.silent = self.silent + 1 if heard == self.heard and (heard or is_up) else 0
        self.heard = heard
        is_stuck = node and node.health == "TIMEOUT" and not has_grown
        self.unresponsive = self.unresponsive + 1 if is_stuck else 0


@dataclasses.dataclass
class _Followed:
    """A slice, and what is known of it.

    Attributes:
        is_new: Whether this launch asked for the slice, and has not yet seen its job start.
        is_lost: Whether it is yet to be replaced.
        size: Of its log in bytes, when that was last read.
        shown: How many characters of that are printed.
        restarts: How often it has been lost, for any reason.
        deaths: How many of those losses were not a plain pre-emption.
        ending: The job's exit status, once it has one.
    """

    slice: Slice
    home: str
    state: str = ""
    is_new: bool = False
    is_lost: bool = False
    size: int = 0
    shown: int = 0
    heartbeat: _Heartbeat = dataclasses.field(default_factory=_Heartbeat)
    restarts: int = 0
    deaths: int = 0
    ending: str | None = None


class Supervisor:
    """Runs one launch, from creating its slices to seeing them deleted."""

    def __init__(self, launch: Launch) -> None:
        self._launch, self._job = launch, launch.request.digest
        self._all = [_Followed(one, launch.home(one)) for one in launch.machines.slices()]
        self._paying: list[_Followed] = []  # The slices that may be costing money.
        self._staged, self._is_clean = False, True

    def run(self, detach: bool = False) -> bool:
        """Starts the jobs and, unless `detach`, follows them. Returns whether all went well.

        However it ends, it logs the name of each slice that it leaves running.
        """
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
        return self._is_clean and all(each.ending in (None, agent.FINISHED) for each in self._all)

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
        """Follows a slice that exists, or creates it unless its job has already finished."""
        if exists:
            _log.info(
                "reattaching to %s, which keeps the code that it started with", each.slice.name
            )
            self._paying.append(each)
        elif (status := homes.exit_status(each.home)) == agent.FINISHED:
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
        each.is_new, each.heartbeat, each.state = True, _Heartbeat(), ""
        self._paying += [each] * (each not in self._paying)
        # Said beforehand, since nothing can be said once this process is killed.
        _log.info(
            "creating %s, which costs money until it is deleted. To delete it by hand:\n  %s",
            *(each.slice.name, gcloud.shown(*each.slice.deletion())),
        )
        may_exist = False
        for attempt in range(1, _CREATION_TRIES + 1):
            try:
                gcloud.run(*self._launch.creation(each.slice))
            except gcloud.CapacityError as error:
                if attempt == _CREATION_TRIES or not each.slice.delete(self._job):
                    advice = "try another --zone, or wait for a slice with --queued"
                    raise DrsparseError(f"{error}; {advice}") from None
                _log.info("%s has no capacity now; trying again", each.slice.place.zone)
            except gcloud.GcloudError as error:
                if may_exist and isinstance(error, gcloud.TakenError):
                    return
                if attempt == _CREATION_TRIES or not isinstance(error, gcloud.TransientError):
                    raise DrsparseError(error.cause) from None  # Following must not wait it out.
                may_exist = True
                _log.warning("%s; trying again", error)
            else:
                return
            time.sleep(slices.POLL_SECONDS * attempt)

    def _follow(self) -> None:
        failures = 0
        while self._paying:
            try:
                for each in list(self._paying):
                    self._replace(each) if each.is_lost else self._poll(each)
                failures = 0
            except gcloud.GcloudError as error:
                if (failures := failures + 1) == _FAILED_POLLS:
                    raise
                _log.warning("%s; trying again", error)
            time.sleep(slices.POLL_SECONDS * bool(self._paying))

    def _poll(self, each: _Followed) -> None:
        """Looks at a slice once, prints its new log lines, and acts on its state."""
        # In this order, since a slice writes its log, then its status, and then deletes itself.
        seen, files = each.slice.examine(), gcloud.files(each.home)
        status = homes.exit_status(each.home) if agent.EXIT in files else None
        has_grown = self._show_log(each, files)
        if seen and seen.labels.get(JOB_LABEL) != self._job:
            seen = None
        if status in _FINAL:
            self._end(each, status, homes.ending(status))
        # The cloud outranks a failure, since the job crashes on the hosts that outlive a lost one.
        elif seen and seen.is_taken_away:
            self._lose(each, f"is {seen.node_state}", has_died=status not in (None, agent.LOST))
        elif seen and seen.node_state == "UNKNOWN":
            self._lose(each, "is UNKNOWN after a failed repair")
        elif status == agent.LOST:
            self._lose(each, "has lost a host, or its way to the cloud")
        elif status:
            self._show_other_hosts(each, files, since=int(seen.created) if seen else 0)
            self._end(each, status, homes.ending(status))
        elif not seen or seen.is_withdrawn:
            cause = "it was deleted by someone else, or it could not write to the bucket"
            self._end(each, agent.STOPPED, f"is gone and left no exit status: {cause}")
        elif seen.failure:
            self._end(each, "failed", f"got no machine: {seen.failure}")
        else:
            logs = [file for name, file in files.items() if name.startswith("log-")]
            each.heartbeat.count(seen, logs, has_grown)
            self._wait(each, seen, has_logs=bool(logs))

    def _show_log(self, each: _Followed, files: dict[str, gcloud.File]) -> bool:
        """Prints what is new in the first host's log, and returns whether anything is."""
        if not (log := files.get(agent.log_name(0))) or log.size == each.size:
            return False
        text, each.size = homes.log(each.home) or "", log.size
        if new := text[each.shown :]:
            prefix = f"[{each.slice.name}] " * (len(self._all) > 1)
            print(*(prefix + line for line in new.splitlines() if line), sep="\n", file=sys.stderr)
            each.shown, each.is_new = len(text), False
        return bool(new)

    def _show_other_hosts(self, each: _Followed, files: dict[str, gcloud.File], since: int) -> None:
        """Prints how their logs end, since the cause of a failure may be on any host."""
        workers = [
            worker
            for worker in range(1, self._launch.machines.accelerator.hosts)
            if (log := files.get(agent.log_name(worker))) and agent.timestamp(log.written) >= since
        ]
        for worker in workers[:_MOST_HOSTS_SHOWN]:
            for line in (homes.log(each.home, worker) or "").splitlines()[-_LAST_LINES:]:
                print(f"[host {worker}] {line}", file=sys.stderr)
        if workers:
            _log.info("`drsparse tpu logs --worker=N` prints any host's whole log")

    def _wait(self, each: _Followed, seen: Seen, has_logs: bool) -> None:
        """Goes on waiting for a job that has not ended, unless its slice is overdue or dead."""
        if seen.state != each.state:
            _log.info("%s is %s", each.slice.name, seen.state)
        each.state = seen.state
        start = seen.node.created if seen.node else seen.created + QUEUE_HOURS * 3600
        # A slice keeps the limit that it was made with, whatever a later launch says.
        seconds = int(seen.labels.get(SECONDS_LABEL, self._launch.machines.seconds))
        is_silent = each.heartbeat.silent >= _SILENT_POLLS
        is_unresponsive = seen.node and seen.node.health == "TIMEOUT"
        if time.time() > start + seconds + _GRACE_SECONDS:
            _mark(each, agent.TIMED_OUT)
            self._end(each, agent.TIMED_OUT, "has outlived its --max-duration")
        elif is_unresponsive and (is_silent or each.heartbeat.unresponsive >= _SILENT_POLLS):
            self._lose(each, "is unresponsive")
        elif is_silent and has_logs:
            self._lose(each, "has fallen silent")
        elif is_silent:  # No slice has ever written there, so another would do no better.
            self._end(
                each,
                "failed",
                f"is up, but sends no log to the bucket. {_diagnose_over_ssh(each.slice)}",
            )

    def _lose(self, each: _Followed, words: str, has_died: bool = True) -> None:
        """Marks a slice to be replaced, or gives up if it has been lost too often."""
        each.restarts += 1
        each.deaths += has_died
        if each.restarts > _MOST_RESTARTS or each.deaths > _MOST_DEATHS:
            advice = f"it was lost {each.restarts} times; launch again to go on"
            self._end(each, "failed", f"{words}, and {advice}")
        else:
            _log.info("%s %s; replacing it, to resume", each.slice.name, words)
            each.is_lost = True
            _mark(each, agent.LOST)  # Or a later launch would take its deletion for the user's.

    def _replace(self, each: _Followed) -> None:
        """Deletes a lost slice and creates another. It can be retried if gcloud fails half way."""
        if not each.slice.delete(self._job):
            raise DrsparseError(f"cannot replace {each.slice.name}")
        # Only now, when no host of the old slice can write any more.
        if (status := homes.exit_status(each.home)) in _FINAL:
            self._end(each, status, homes.ending(status))
            return
        if status:
            homes.forget_exit(each.home)
        self._create(each)
        each.is_lost = False

    def _end(self, each: _Followed, status: str, words: str) -> None:
        _log.info("%s %s", each.slice.name, words)
        each.ending = status
        self._is_clean &= each.slice.delete(self._job)
        self._paying.remove(each)

    def _abandon(self, each: _Followed) -> None:
        """Deletes a slice whose job has not started.

        It is marked as stopped first, so that if it comes up after all, it deletes itself.
        """
        with contextlib.suppress(KeyboardInterrupt):
            _mark(each, agent.STOPPED)
        each.slice.delete(self._job)
        self._paying.remove(each)

    def _announce(self) -> None:
        """Warns of the slices that are left running, and says how to stop them."""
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


def _mark(each: _Followed, status: str) -> None:
    with contextlib.suppress(gcloud.GcloudError):  # The deletion that follows matters more.
        homes.mark(each.home, status)


def _diagnose_over_ssh(one: Slice) -> str:
    """Returns advice for a machine that sends no log, with the end of its own output."""
    command = "--command=tail -n 20 ${DRSPARSE_JOB_FOLDER:-/var/lib/drsparse}/*.txt"
    advice = "Check that its service account may write there."
    try:
        said = gcloud.run(*one.place.words(VM, "ssh", one.name, command), seconds=_SSH_SECONDS)
        return f"{advice} It says:\n{said}"
    except gcloud.GcloudError as error:
        return f"{advice} SSH failed too: {error}"

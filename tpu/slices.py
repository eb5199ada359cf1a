"""One slice in the cloud: a TPU VM, or the queued resource that asks for one."""

import dataclasses
import logging
import time
from typing import Any, NamedTuple

from . import gcloud

VM, QUEUED = "tpu-vm", "queued-resources"
NAME_LABEL, JOB_LABEL = "drsparse-name", "drsparse-job"
POLL_SECONDS = 20.0
_DELETIONS = 6
_BUSY_POLLS = 60
# The cloud refuses to delete a slice in these states, each of which can last for minutes.
_BUSY = {"CREATING", "PROVISIONING", "SUSPENDING", "DELETING"}
_LOST = {"PREEMPTED", "TERMINATED", "STOPPED", "SUSPENDING", "SUSPENDED"}
_log = logging.getLogger(__name__)


class Seen(NamedTuple):
    """What the cloud says of a slice.

    Attributes:
        home: The bucket's folder of the slice's log and exit status, if drsparse made it.
        failure: Why a queued request failed, if it did.
        is_withdrawn: Whether a user, and not the service, took a queued request's machine away.
    """

    state: str
    labels: dict[str, str]
    home: str
    accelerator: str
    failure: str
    is_withdrawn: bool

    @property
    def is_up(self) -> bool:
        return self.state in ("READY", "ACTIVE")

    @property
    def is_lost(self) -> bool:
        return self.state in _LOST


def _seen(facts: dict[str, Any]) -> Seen:
    state, node, failure, initiator = facts.get("state", "UNKNOWN"), facts, "", None
    if isinstance(state, dict):
        node = facts.get("tpu", {}).get("nodeSpec", [{}])[0].get("node", {})
        failure = state.get("failedData", {}).get("error", {}).get("message", "no reason given")
        state, initiator = state.get("state", "UNKNOWN"), state.get("stateInitiator")
    return Seen(
        state,
        node.get("labels", {}),
        node.get("description", ""),
        node.get("acceleratorType", "a slice"),
        failure if state == "FAILED" else "",
        state in _LOST and initiator == "USER",
    )


@dataclasses.dataclass(frozen=True)
class Slice:
    place: gcloud.Place
    group: str
    name: str

    def look(self) -> Seen | None:
        """Returns `None` only if the cloud says that there is no such slice."""
        try:
            return _seen(self.place.ask(self.group, "describe", self.name))
        except gcloud.AbsentError:
            return None

    def deletion(self, *more: str) -> tuple[str, ...]:
        force = ("--force",) * (self.group == QUEUED)
        return self.place.words(self.group, "delete", self.name, *force, *more)

    def delete(self, job: str) -> bool:
        """Deletes the slice if it is that job's. Returns whether no such slice is left."""
        cause, attempts, polls = "it is still there", 0, 0
        try:
            while attempts < _DELETIONS and polls < _BUSY_POLLS:
                try:
                    if not (seen := self.look()) or seen.labels.get(JOB_LABEL) != job:
                        return True
                    if seen.state in _BUSY:
                        cause, polls = f"it is still {seen.state}", polls + 1
                        if polls == 1:
                            _log.info("%s is %s; waiting to see it deleted", self.name, seen.state)
                        time.sleep(POLL_SECONDS)
                        continue
                    _log.info("deleting %s", self.name)
                    gcloud.run(*self.deletion())
                except gcloud.GcloudError as error:
                    cause = str(error)
                    time.sleep(POLL_SECONDS * (attempts + 1 < _DELETIONS))
                attempts += 1
        except KeyboardInterrupt:
            cause = "interrupted"
        _log.error(
            "%s MAY STILL EXIST AND COST MONEY (%s). Delete it with:\n  %s",
            *(self.name, cause, gcloud.shown(*self.deletion())),
        )
        return False


def launched_as(place: gcloud.Place, name: str) -> dict[Slice, Seen]:
    """Returns the slices that bear a launch's name. A queued one's VM is not listed apart."""
    found: dict[str, tuple[Slice, Seen]] = {}
    for group in (VM, QUEUED):
        for facts in place.ask(group, "list"):
            own = facts["name"].rpartition("/")[2]
            if (seen := _seen(facts)).labels.get(NAME_LABEL) == name:
                found[own] = Slice(place, group, own), seen
    return dict(found[own] for own in sorted(found))

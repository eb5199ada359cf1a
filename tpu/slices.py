"""One slice in the cloud: a TPU VM, or the queued resource that asks for one."""

import dataclasses
import logging
import time
from typing import Any, NamedTuple

from . import agent, gcloud

VM, QUEUED = "tpu-vm", "queued-resources"
NAME_LABEL, JOB_LABEL, SECONDS_LABEL = "drsparse-name", "drsparse-job", "drsparse-seconds"
EVERY_ZONE = "-"
POLL_SECONDS = 20.0
_DELETIONS = 6
_BUSY_POLLS = 60
# The cloud refuses to delete a slice in these states, each of which can last for minutes.
_BUSY = {"CREATING", "PROVISIONING", "SUSPENDING", "DELETING"}
_TAKEN_AWAY = {"PREEMPTED", "TERMINATED", "STOPPED", "SUSPENDING", "SUSPENDED"}
_log = logging.getLogger(__name__)


class Node(NamedTuple):
    """What the cloud says of a slice's machine."""

    state: str
    health: str
    created: float


class Seen(NamedTuple):
    """What the cloud says of a slice.

    Attributes:
        created: When it was asked for.
        home: The bucket's folder of the slice's log and exit status, if drsparse made it.
        failure: Why a queued request failed, if it did.
        is_withdrawn: Whether a user, and not the service, took a queued request's machine away.
        node: Its machine. A queued request has one only from `Slice.examine`.
    """

    state: str
    created: float
    labels: dict[str, str]
    home: str
    accelerator: str
    failure: str
    is_withdrawn: bool
    node: Node | None

    @property
    def is_taken_away(self) -> bool:
        """Whether the service has taken the machine back, as it does when it pre-empts one."""
        return not self.is_withdrawn and bool({self.state, self.node_state} & _TAKEN_AWAY)

    @property
    def node_state(self) -> str:
        return self.node.state if self.node else self.state


def _seen(facts: dict[str, Any]) -> Seen:
    state, spec, failure, initiator = facts.get("state", "STATE_UNSPECIFIED"), facts, "", None
    created = agent.timestamp(facts["createTime"]) if "createTime" in facts else time.time()
    node = None
    if isinstance(state, dict):
        spec = facts.get("tpu", {}).get("nodeSpec", [{}])[0].get("node", {})
        failure = state.get("failedData", {}).get("error", {}).get("message", "no reason given")
        state, initiator = state.get("state", "STATE_UNSPECIFIED"), state.get("stateInitiator")
    else:
        node = Node(state, facts.get("health", ""), created)
    return Seen(
        state,
        created,
        spec.get("labels", {}),
        spec.get("description", ""),
        spec.get("acceleratorType", "a slice"),
        failure if state == "FAILED" else "",
        state in _TAKEN_AWAY and initiator == "USER",
        node,
    )


@dataclasses.dataclass(frozen=True)
class Slice:
    """A slice's address: its place, its `gcloud` group (`VM` or `QUEUED`) and its name."""

    place: gcloud.Place
    group: str
    name: str

    def look(self) -> Seen | None:
        """Returns what the cloud says of the slice, or `None` if it says that there is none."""
        try:
            return _seen(self.place.ask(self.group, "describe", self.name))
        except gcloud.AbsentError:
            return None

    def examine(self) -> Seen | None:
        """Returns what `look` does, with a queued request's machine and its health added."""
        seen = self.look()
        if seen and seen.state in ("PROVISIONING", "ACTIVE"):
            machine = dataclasses.replace(self, group=VM).look()
            return seen._replace(node=machine.node if machine else None)
        return seen

    def path(self, collection: str) -> str:
        """Returns the slice's name in one of the TPU API's collections."""
        return f"projects/{self.place.project}/locations/{self.place.zone}/{collection}/{self.name}"

    @property
    def rest_deletion(self) -> str:
        """What the slice's own hosts ask the TPU API to delete."""
        is_queued = self.group == QUEUED
        return f"{self.path('queuedResources')}?force=true" if is_queued else self.path("nodes")

    def deletion(self) -> tuple[str, ...]:
        """Returns the `gcloud` command that deletes the slice."""
        force = ("--force",) * (self.group == QUEUED)
        return self.place.words(self.group, "delete", self.name, *force)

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


def launched(place: gcloud.Place, name: str | None = None) -> dict[Slice, Seen]:
    """Returns drsparse's slices in a place, or those of the launch called `name`.

    A queued resource and its VM count as one slice.
    """
    found: dict[tuple[str, str], tuple[Slice, Seen]] = {}
    for group in (VM, QUEUED):
        for facts in place.ask(group, "list"):
            *_, zone, _, own = facts["name"].split("/")
            launch = (seen := _seen(facts)).labels.get(NAME_LABEL)
            if launch and name in (None, launch):
                found[zone, own] = Slice(gcloud.Place(place.project, zone), group, own), seen
    return dict(found[key] for key in sorted(found))

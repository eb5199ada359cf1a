"""Runs on every host of a slice: starts the job, sends its log, and deletes the slice at the end.

It runs on the image's own Python 3.10 before anything is installed, so it may import only the
standard library and `rest`. Hosts and launcher share nothing but the slice's folder in the bucket:

    log-N.txt   Host N's log. It is written again at every step, which shows that the host lives.
    rebooted    Written by a host that boots a second time, before it sends its log again.
    exit        How the job ended. The first to write it decides, and any host deletes the slice.
"""

import contextlib
import datetime
import json
import re
import subprocess
import time
import urllib.error
from pathlib import Path
from typing import NamedTuple

from . import rest

EXIT, _REBOOTED = "exit", "rebooted"
FINISHED, TIMED_OUT, _REFUSED = "0", "124", "2"
# In place of an exit status: the user ended the job, or the slice failed it and another can resume.
STOPPED, LOST = "stopped", "lost"


def log_name(worker: int) -> str:
    return f"log-{worker}.txt"


def timestamp(text: str) -> float:
    """Returns a time of Google's APIs in seconds. Python 3.10 reads neither its Z nor nanoseconds.

    >>> timestamp("1970-01-01T00:01:40.123456789Z")
    100.0
    """
    return datetime.datetime.fromisoformat(re.sub(r"(\.\d+)?Z$", "+00:00", text)).timestamp()


class Settings(NamedTuple):
    """What the launcher tells each host. Times are in seconds.

    Attributes:
        home: The slice's folder in the bucket.
        node: The slice's name in the TPU API.
        deletion: What to delete there, which for a queued resource is the request.
        seconds: How long after the slice's creation its job is told to save and stop.
        command: The arguments of `job.sh`.
        pause: Between steps.
        saving: How long a job that is told to stop has before it is killed.
        notice: How long a host that is going down may still look alive.
        patience: How long to wait for the cloud, or for another host.
    """

    home: str
    bundle: str
    node: str
    deletion: str
    hosts: int
    seconds: int
    command: list[str]
    pause: float = 20
    saving: float = 300
    notice: float = 90
    patience: float = 600


class Machine:
    """The agent's access to its host: the clock, the disk and the job's process."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._job: subprocess.Popen[bytes] | None = None

    def now(self) -> float:
        return time.time()

    def say(self, text: str) -> None:
        """Writes to the agent's own output, which stays on the host."""
        with contextlib.suppress(OSError):  # The disk may be full.
            print(text, flush=True)

    def start(self, command: list[str], log: Path) -> int:
        """Starts the job, and returns its process id."""
        with log.open("ab") as stream:
            words = ["bash", "job.sh", *command]
            self._job = subprocess.Popen(words, cwd=self.folder, stdout=stream, stderr=stream)
        return self._job.pid

    def status(self) -> int | None:
        """Returns the job's exit status as a shell gives it, once the job has ended."""
        status = self._job.poll() if self._job else None
        return 128 - status if status and status < 0 else status

    def stop(self, at_once: bool = False) -> None:
        """Sends the job SIGTERM, so that it saves and exits, or with `at_once` SIGKILL."""
        if self._job:
            self._job.kill() if at_once else self._job.terminate()

    def wait(self, seconds: float) -> None:
        """Sleeps for `seconds`, or until the running job ends if that is sooner."""
        if self._job and self._job.returncode is None:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._job.wait(seconds)
        else:
            time.sleep(seconds)


class Agent:
    """Runs one host's part of a job, from a boot until the host is switched off."""

    def __init__(self, settings: Settings, machine: Machine, cloud: rest.Client) -> None:
        self._settings, self._machine, self._cloud = settings, machine, cloud
        self._pid, self._going_down = machine.folder / "pid", machine.folder / "going-down"
        self._worker = 0
        self._log: Path | None = None  # Set once it holds what earlier slices sent.
        self._is_log_sent = False
        self._last_error = ""
        self._files: dict[str, str] = {}  # The generations in the slice's folder, as last seen.
        self._at_start: dict[str, str] | None = None  # The same when the job started,
        self._after_notice: dict[str, str] | None = None  # and a while after it failed.
        self._booted = machine.now()
        self._deadline = self._booted + settings.seconds
        self._is_stopping = self._is_over = False
        self._ended: tuple[int, float] | None = None  # The job's status, and since when.
        self._verdict: tuple[str, float] | None = None  # What to write in `exit`, and since when.

    def step(self) -> None:
        """Does what is due. A duty that fails holds up no other, and is tried at the next step."""
        duties = (self._watch_job, self._start, self._send_log, self._watch_folder)
        for duty in (*duties, self._judge, self._report, self._delete):
            try:
                duty()
            except Exception as error:  # Whatever it is, the slice must still be deleted.
                self._last_error = f"{getattr(error, 'url', duty.__name__)}: {error}"
                self._machine.say(self._last_error)

    def _watch_job(self) -> None:
        """Notes when the job has ended, and stops it at its deadline or when another host has."""
        if self._at_start is None or self._ended:
            return
        now = self._machine.now()
        if (status := self._machine.status()) is not None:
            self._ended, self._is_log_sent = (status, now), False
        elif now > self._deadline + self._settings.saving:
            self._machine.stop(at_once=True)
        elif (now >= self._deadline or self._is_over) and not self._is_stopping:
            self._machine.stop()
            self._is_stopping = True

    def _start(self) -> None:
        settings, folder = self._settings, self._machine.folder
        if self._at_start is not None or self._verdict or self._is_over:
            return
        if self._machine.now() > self._booted + settings.patience:
            self._decide(LOST, f"this host could not start the job ({self._last_error})")
            return
        self._log = log = self._log or self._continued_log()
        try:
            node = self._cloud.describe(settings.node)
        except urllib.error.HTTPError as error:
            if error.code != 403:
                raise
            cause = "this machine's account cannot manage TPUs, so it could not delete itself"
            self._decide(_REFUSED, cause)
            return
        self._deadline = timestamp(node["createTime"]) + settings.seconds
        if not (folder / "installed").exists():
            (folder / "bundle.tar.gz").write_bytes(self._cloud.read(settings.bundle) or b"")
        if EXIT not in (files := self._cloud.generations(settings.home)):
            now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(self._machine.now()))
            self._note(f"started on host {self._worker} at {now}")
            pid = self._machine.start(settings.command, log)
            self._at_start = files
            self._pid.write_text(str(pid))

    def _continued_log(self) -> Path:
        """Returns this host's log file, which starts with what earlier slices wrote."""
        self._worker = int(self._cloud.metadata("attributes/agent-worker-number"))
        log = self._machine.folder / log_name(self._worker)
        if log.exists():
            self._cloud.write(self._url(_REBOOTED), b"")
        else:
            log.write_bytes(self._cloud.read(self._url(log.name)) or b"")
        return log

    def _send_log(self) -> None:
        if not self._log:
            return
        self._cloud.write(self._url(self._log.name), self._log.read_bytes())
        if self._ended and not self._is_log_sent:
            self._pid.unlink(missing_ok=True)  # The shutdown script waits for this.
        self._is_log_sent = True

    def _watch_folder(self) -> None:
        self._files = {}
        self._files = self._cloud.generations(self._settings.home)
        self._is_over |= EXIT in self._files

    def _judge(self) -> None:
        """Decides the exit status to report, once the job has ended on this host."""
        if not self._ended or self._verdict or self._is_over:
            return
        status, since = self._ended
        waited = self._machine.now() - since
        if status == 0 and self._worker == 0:  # Only this host knows that the model is written.
            self._decide(FINISHED)
        elif status and self._is_stopping:
            self._decide(TIMED_OUT)
        elif waited > self._settings.patience:
            self._decide(LOST, "the job has ended here, and another host or the cloud is silent")
        elif status and waited >= self._settings.notice and not self._going_down.exists():
            self._blame(status)

    def _blame(self, status: int) -> None:
        """Decides whether the job or the slice failed, if it can be told yet.

        When one host is lost, the job crashes on the others, and the cloud may say why only later.
        So a failure is the job's own only if the slice is healthy and every host has outlived it.
        """
        if not self._files or self._at_start is None:
            return
        before = self._after_notice = self._after_notice or self._files
        others = [log_name(n) for n in range(self._settings.hosts) if n != self._worker]
        node = self._cloud.describe(self._settings.node)
        state, health = node.get("state"), node.get("health")
        if state == "DELETING":
            return
        if state not in ("READY", "CREATING") or health in ("TIMEOUT", "UNHEALTHY_MAINTENANCE"):
            self._decide(LOST, f"the slice is {state}, and its health is {health}")
        elif self._files.get(_REBOOTED) != self._at_start.get(_REBOOTED):
            self._decide(LOST, "another host has rebooted")
        elif all(self._files.get(name) != before.get(name) for name in others):
            self._decide(str(status))

    def _decide(self, verdict: str, cause: str = "") -> None:
        self._verdict = verdict, self._machine.now()
        if cause:
            self._note(cause)

    def _report(self) -> None:
        """Writes the verdict, after the log's last lines unless those cannot be sent."""
        if not self._verdict or self._is_over:
            return
        verdict, since = self._verdict
        waited = self._machine.now() - since
        self._is_over = waited > self._settings.patience
        if self._is_log_sent or waited > self._settings.patience / 2:
            self._cloud.write(self._url(EXIT), f"{verdict}\n".encode(), replace=False)
            self._is_over = True

    def _delete(self) -> None:
        if self._is_over:
            self._cloud.delete(self._settings.deletion)

    def _note(self, text: str) -> None:
        self._machine.say(text)
        if self._log:
            self._is_log_sent = False
            with self._log.open("a", encoding="utf-8") as stream:
                print(text, file=stream)

    def _url(self, name: str) -> str:
        return f"{self._settings.home}/{name}"


def main() -> None:
    settings = Settings(**json.loads(Path("settings.json").read_text("utf-8")))
    agent = Agent(settings, machine := Machine(Path.cwd()), rest.Client(rest.send))
    while True:
        agent.step()
        machine.wait(settings.pause)


if __name__ == "__main__":
    main()

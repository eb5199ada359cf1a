"""Stands in for gcloud 528: its flags, its JSON and the words of its errors.

A slice is a folder under $CLOUD/vms, in which each host really runs the start-up script. A file in
$CLOUD/faults makes things go wrong; one that holds a number does so that many times.
"""

import argparse
import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import time
import urllib.parse
from pathlib import Path

CLOUD = Path(os.environ.get("CLOUD", ""))
VM, QUEUED = "tpu-vm", "queued-resources"
FLAGS = {
    (VM, "create"): "--version! --accelerator-type --spot? --labels --description --scopes "
    "--service-account --metadata-from-file",
    (QUEUED, "create"): "--node-id! --runtime-version! --accelerator-type --spot? --labels "
    "--description --scopes --service-account --metadata-from-file --valid-until-duration",
    (VM, "delete"): "--async?",
    (QUEUED, "delete"): "--async? --force?",
    (VM, "ssh"): "--command --worker",
}


def fault(name):
    path = CLOUD / "faults" / name
    if path.exists() and (left := path.read_text()):
        path.write_text(str(int(left) - 1)) if int(left) > 1 else path.unlink()
        return True
    return path.exists()


def fail(message, status=1):
    command = ".".join(sys.argv[1 : 3 if sys.argv[1] == "storage" else 5])
    print(f"ERROR: (gcloud.{command}) {message}", file=sys.stderr)
    sys.exit(status)


def blob(url):
    return CLOUD / "storage" / urllib.parse.quote(url.removeprefix("gs://"), safe="")


def write(path, content):
    (partial := path.with_name(f".{os.getpid()}")).write_bytes(content)
    partial.replace(path)


def listing(url):
    every = (f"gs://{urllib.parse.unquote(file.name)}" for file in CLOUD.glob("storage/[!.]*"))
    inside = [name.removeprefix(url) for name in every if name.startswith(url)]
    if not inside:
        fail("One or more URLs matched no objects.")
    if "" in inside:
        print(f"{url}\n\n{url}:")
    print(*sorted({url + "".join(name.partition("/")[:2]) for name in inside}), sep="\n")


def storage(verb, *words):
    known = {"--recursive", "--delete-unmatched-destination-objects"} if verb == "rsync" else set()
    for word in {word for word in words if word.startswith("--")} - known:
        fail(f"unrecognized arguments: {word}", 2)
    paths = [word for word in words if not word.startswith("--")]
    if any(p.startswith("gs://") and not p.startswith("gs://bucket/") for p in paths):
        fail(f"gs://{paths[-1].split('/')[2]} not found: 404.")
    if "ON_VM" in os.environ and fault("vm-storage"):
        fail("HTTPError 403: the service account does not have storage.objects.get access")
    if verb == "ls":
        listing(paths[0])
        return
    source, target = (blob(p) if p.startswith("gs://") else Path(p) for p in (paths[0], paths[-1]))
    if paths[0] != "-" and not source.exists():
        fail(f"The following URLs matched no objects or files:\n-{paths[0]}")
    if verb == "rsync":
        for file in filter(Path.is_file, source.rglob("*")):
            write(blob(f"{paths[1]}/{file.relative_to(source)}"), file.read_bytes())
    elif verb == "cp":
        write(target, sys.stdin.buffer.read() if paths[0] == "-" else source.read_bytes())
    else:
        sys.stdout.buffer.write(source.read_bytes()) if verb == "cat" else source.unlink()


def record(group, name):
    return CLOUD / group / name


def load(group, name):
    with contextlib.suppress(FileNotFoundError):
        return json.loads(record(group, name).read_text())
    return None


def save(group, name, facts):
    write(record(group, name), json.dumps(facts).encode())


def host_environment(folder):
    return os.environ | {"ON_VM": folder.name, "DRSPARSE_JOB_FOLDER": str(folder / "job")}


def hosts(name):
    return [folder for folder in CLOUD.glob(f"vms/{name}.*") if (folder / "session").exists()]


def boot(name, node):
    save(VM, name, node)
    stamp = time.monotonic_ns()
    for worker in range(len(node["networkEndpoints"])):
        (folder := CLOUD / "vms" / f"{name}.{stamp}-w-{worker}").mkdir()
        for key, text in node["metadata"].items():
            (folder / key).write_text(text)
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        script = ["bash", folder / "startup-script"]
        host = subprocess.Popen(
            script, env=host_environment(folder), start_new_session=True, **quiet
        )
        (folder / "session").write_text(str(host.pid))


def power_off(name):
    """Ends the sessions that `boot` began, and last of all the caller's own."""
    sessions = set()
    for folder in hosts(name):
        with contextlib.suppress(FileNotFoundError):
            sessions.add(int((folder / "session").read_text()))
            (folder / "session").unlink()
    for pid in {int(p.name) for p in Path("/proc").glob("[0-9]*")} - {os.getpid()}:
        with contextlib.suppress(OSError):
            if os.getsid(pid) in sessions:
                os.kill(pid, signal.SIGKILL)


def preempt(name):
    for folder in hosts(name):
        subprocess.run(
            ["bash", folder / "shutdown-script"], env=host_environment(folder), timeout=120
        )
    power_off(name)
    if queued := load(QUEUED, name):
        record(VM, name).unlink()
        save(QUEUED, name, queued | {"state": {"state": "SUSPENDED", "stateInitiator": "SERVICE"}})
    else:
        save(VM, name, load(VM, name) | {"state": "PREEMPTED"})


def create(group, flags, path):
    if load(group, flags.name) or fault("taken"):
        fail(f"ALREADY_EXISTS: Resource '{path}' already exists")
    if fault("quota"):
        fail("RESOURCE_EXHAUSTED: Quota limit 'TPUV3PodPerProjectPerZone' has been exceeded.")
    if group == VM and fault("capacity"):
        message = f'There is no more capacity in the zone "{flags.zone}"'
        fail(json.dumps({"code": 8, "message": message}, indent=2))
    labels, files = (
        dict(p.split("=") for p in t.split(",")) for t in (flags.labels, flags.metadata_from_file)
    )
    assert all(re.fullmatch(r"[a-z0-9_-]{1,63}", text) for pair in labels.items() for text in pair)
    assert re.fullmatch(r"[a-z]([-a-z0-9]{0,61}[a-z0-9])?", flags.name)
    assert len(flags.description) <= 512
    assert all(Path(file).stat().st_size <= 256 * 1024 for file in files.values())
    node = {
        "name": path.replace("queuedResources", "nodes"),
        "state": "READY",
        "acceleratorType": flags.accelerator_type,
        "description": flags.description,
        "labels": labels,
        "metadata": {key: Path(file).read_text() for key, file in files.items()},
        "networkEndpoints": [{"port": 8470}] * (2 if flags.accelerator_type == "v4-16" else 1),
    }
    if group == QUEUED:
        request = {"tpu": {"nodeSpec": [{"nodeId": flags.node_id, "node": node}]}}
        save(QUEUED, flags.name, {"name": path, **request, "state": {"state": "ACCEPTED"}})
    else:
        boot(flags.name, node)


def advance(name, facts):
    """Moves a waiting request on."""
    if facts["state"]["state"] not in ("ACCEPTED", "WAITING_FOR_RESOURCES", "PROVISIONING"):
        return
    facts["state"] = {"state": "PROVISIONING" if fault("provisioning") else "ACTIVE"}
    if fault("capacity"):
        facts["state"] = {"state": "WAITING_FOR_RESOURCES"}
    if fault("expired"):
        facts["state"] = {
            "state": "FAILED",
            "failedData": {"error": {"code": 4, "message": "expired"}},
        }
    save(QUEUED, name, facts)
    if facts["state"]["state"] == "ACTIVE":
        boot(name, facts["tpu"]["nodeSpec"][0]["node"])


def delete(group, flags, facts):
    if fault("delete"):
        fail("UNAVAILABLE: The service is currently unavailable.")
    state = facts["state"]["state"] if group == QUEUED else facts["state"]
    if state == "PROVISIONING" or (state == "ACTIVE" and not flags.force):
        message = f"DeleteQueuedResource is not supported when state is {state}"
        fail(json.dumps({"code": 9, "message": message}, indent=2))
    if state == "DELETING":
        fail("ABORTED: unable to queue the operation")
    for each in {group, VM}:
        record(each, flags.name).unlink(missing_ok=True)
    power_off(flags.name)


def tpus(group, verb, *words):
    parser = argparse.ArgumentParser(prog="gcloud", allow_abbrev=False)
    if verb != "list":
        parser.add_argument("name")
    for flag in [
        "--project!",
        "--zone!",
        "--quiet?",
        "--format",
        *FLAGS.get((group, verb), "").split(),
    ]:
        action = "store_true" if flag.endswith("?") else "store"
        parser.add_argument(flag.rstrip("!?"), required=flag.endswith("!"), action=action)
    flags = parser.parse_args(words)
    if fault("offline") or ("ON_VM" in os.environ and fault("vm-tpus")):
        fail("There was a problem refreshing your current auth tokens")
    if verb == "list":
        print(json.dumps([load(group, file.name) for file in CLOUD.glob(f"{group}/[!.]*")]))
        return
    kind = "nodes" if group == VM else "queuedResources"
    path = f"projects/{flags.project}/locations/{flags.zone}/{kind}/{flags.name}"
    if verb == "create":
        create(group, flags, path)
    elif not (facts := load(group, flags.name)):
        fail(f"NOT_FOUND: Resource '{path}' was not found")
    elif verb == "describe":
        if group == QUEUED:
            advance(flags.name, facts)
        elif facts["state"] == "DELETING" and not fault("deleting"):
            record(group, flags.name).unlink()
        print(json.dumps(facts))
    elif verb == "delete":
        delete(group, flags, facts)
    elif fault("ssh"):
        fail("[/usr/bin/ssh] exited with return code [255].", 255)
    else:
        sys.exit(
            subprocess.call(
                ["bash", "-c", flags.command], env=host_environment(min(hosts(flags.name)))
            )
        )


if __name__ == "__main__":
    with (CLOUD / "calls").open("a") as calls:
        print(json.dumps([os.environ.get("ON_VM"), *sys.argv[1:]]), file=calls)
    match sys.argv[1:]:
        case ["storage", *words]:
            storage(*words)
        case ["compute", "tpus", *words]:
            tpus(*words)
        case _:
            fail("Invalid choice", 2)

"""Answers as `drsparse train`, `distil` and `eval` do, at once, for the tests of sweeps.

Every call is added to the file that $CALLS names. A command line that matches $FAIL fails, $KILL is
killed, and $MUTE prints nothing. One that matches $HANG sends $SIGNAL to the sweep and waits, deaf
to SIGTERM if $DEAF is set. F1 is 0.5, plus 0.1 times the seed, less 0.2 on test.
"""

import json
import os
import re
import signal
import sys
import time
from pathlib import Path


def main(command, *words):
    flags = dict(word.removeprefix("--").partition("=")[::2] for word in words)

    def matches(variable):
        return variable in os.environ and re.search(os.environ[variable], " ".join(sys.argv[1:]))

    if "DEAF" in os.environ:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with Path(os.environ["CALLS"]).open("a") as calls:
        print(json.dumps({"command": command, "pid": os.getpid(), **flags}), file=calls)
    if matches("HANG"):
        os.kill(os.getppid(), signal.Signals[os.environ["SIGNAL"]])
        time.sleep(60)
    if matches("KILL"):
        os.kill(os.getpid(), signal.SIGKILL)
    if matches("FAIL"):
        sys.exit("step 1\nthe loss is not finite")
    if command == "eval":
        seed = int(Path(flags["model"], "seed").read_text())
        f1 = 0.5 + 0.1 * seed - 0.2 * (flags["split"] == "test")
        scores = {"f1": f1, "precision": 0.25, "recall": 0.75, "ill_formed": 2, "documents": 50}
        print(json.dumps(scores))
    elif not matches("MUTE"):
        Path(flags["gin.MODEL_DIR"]).mkdir(exist_ok=True)
        Path(flags["gin.MODEL_DIR"], "seed").write_text(flags.get("gin.RANDOM_SEED", "0"))
        print("{}")


if __name__ == "__main__":
    main(*sys.argv[1:])

#!/bin/sh
# Run in a checkout on a single-host Cloud TPU VM: installs drsparse with JAX for TPUs, and hands
# every argument to `drsparse train`. Running it again resumes the run.
#
#   tpu/train.sh --gin_file=runs/gmb_thesis.gin --gin.MODEL_DIR=runs/thesis
set -eu
checkout="$(cd "$(dirname "$0")/.." && pwd)"
venv="${DRSPARSE_VENV:-$HOME/.drsparse-venv}"

# The VM's own Python is too old for JAX, so uv brings a newer one.
if [ ! -x "$venv/bin/python" ]; then
    python3 -m pip install --quiet --user uv
    python3 -m uv venv --python 3.12 "$venv"
fi
python3 -m uv pip install --python "$venv" --editable "$checkout" "jax[tpu]"
exec "$venv/bin/drsparse" train "$@"

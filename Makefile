PYTHON ?= python3
VENV ?= .venv
MODEL_DIR ?= runs/demo
BIN := $(VENV)/bin
INSTALL ?= $(BIN)/pip install --quiet --no-compile
# Has glibc keep the memory that XLA frees, and use huge pages, in place of faulting it in again.
MALLOC = $(shell $(BIN)/python -c 'from drsparse.cli.allocator import TUNABLES; print(TUNABLES)')

# Packages are compiled as they are first imported. Unless that is kept, each command that a test
# starts spends ten seconds on it.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint

demo: $(VENV)/.has-run
	$(BIN)/drsparse train --gin_file=runs/demo.gin --gin.MODEL_DIR=$(MODEL_DIR) --cpu_devices=8
	$(BIN)/drsparse eval --model $(MODEL_DIR) --split test
	$(BIN)/drsparse parse --model $(MODEL_DIR) \
		"Tom didn't buy a car." "Every farmer saw a donkey." "The old poet slept in Oslo."

# Groups of tests start in the order of their files. By default the long, small ones would come last.
test: $(VENV)/.has-test
	GLIBC_TUNABLES=$(MALLOC) $(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

lint: $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

# Installs the package, with the extra that the target is named after.
$(VENV)/.has-%: pyproject.toml setup.py | $(BIN)/pip
	$(INSTALL) --editable '.$(if $(filter run,$*),,[$*])'
	touch $@

PYTHON ?= python3
BIN := .venv/bin
REFERENCE := ../shared/data

# The project's reference data, where it lies beside the checkout, stands in for downloads.
ifneq ($(wildcard $(REFERENCE)/unpack.py),)
export HEARTCORE_DATA ?= $(CURDIR)/.reference-data
UNPACK := $(BIN)/python $(REFERENCE)/unpack.py "$(HEARTCORE_DATA)"
endif

.PHONY: run test lint bench requirements reference-data

run: .venv/installed reference-data
ifndef UNPACK
	@test -e .venv/ctg-tried || { touch .venv/ctg-tried; \
		echo "Trying once to download the small UCI CTG table."; \
		$(BIN)/heartcore data fetch uci-ctg || echo "Going on without it: the CTG page shows a simulated cohort."; }
endif
	$(BIN)/heartcore serve $(ARGS)

test: .venv/dev-installed reference-data
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/dev-installed reference-data
	$(BIN)/python -m pip install --quiet -c requirements.txt -e ".[train,bench]"
	$(BIN)/python -m benchmarks $(ARGS)

requirements: .venv/dev-installed
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make requirements" pyproject.toml -o requirements.txt

reference-data: .venv/installed
ifdef UNPACK
	$(UNPACK) > /dev/null
endif

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "HeartCore needs Python 3.11 or later.")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@

.venv/dev-installed: .venv/installed
	$(BIN)/python -m pip install --quiet -c requirements.txt -e ".[dev]"
	touch $@

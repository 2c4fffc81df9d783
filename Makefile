PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --python $(BIN)/python --compile-bytecode --constraints constraints.txt

.PHONY: demo test lint install

demo: install
	$(BIN)/graphsvc predict examples/article.txt --collection demo
	$(BIN)/graphsvc neighbours "Joe Biden" --collection demo

test: .venv/.dev
	$(BIN)/pytest

# mypy does not follow the mapping of cypher/ and loaders/ into the package, so it reads a copy laid out as installed.
lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/typed && mkdir -p build/typed
	cp -R graphsvc build/typed/ && cp -R cypher loaders build/typed/graphsvc/
	cd build/typed && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache graphsvc

install: .venv/.installed

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --quiet --editable .
	touch $@

.venv/.dev: .venv/.installed
	$(INSTALL) --quiet --editable '.[dev]'
	touch $@

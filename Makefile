PYTHON ?= python3
NEWEST_PYTHON ?= python3.12
BIN := .venv/bin
CHECKPOINTS := nds3d_hub/checkpoints

.PHONY: install demo test test-newest test-oldest test-install lint docs cards viewer

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/nds3d demo --out demo --overwrite

test: install
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

# What touches TorchGeo, on its newest release, which needs Python 3.12.
test-newest:
	$(NEWEST_PYTHON) -m venv .venv-newest
	.venv-newest/bin/pip install --quiet --upgrade torchgeo --editable '.[dev]'
	.venv-newest/bin/pytest tests/test_torchgeo.py tests/test_datasets.py tests/test_manual.py

# The tests with the lowest version of each dependency that pyproject.toml allows.
test-oldest:
	$(PYTHON) -m venv .venv-oldest
	.venv-oldest/bin/pip install --quiet uv
	.venv-oldest/bin/uv pip compile --quiet --resolution lowest-direct --extra dask --extra onnx \
		--python .venv-oldest/bin/python pyproject.toml --output-file .venv-oldest/lowest.txt
	.venv-oldest/bin/uv pip install --quiet --python .venv-oldest/bin/python \
		--constraint .venv-oldest/lowest.txt --editable '.[dev]'
	.venv-oldest/bin/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

# The demo from a built wheel and from a git URL, each in a new environment outside the checkout.
test-install:
	tests/install.sh $(PYTHON)

docs: install
	$(BIN)/mkdocs build --strict

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Render every shipped checkpoint's card from its spec.
cards: install
	for name in $$(ls $(CHECKPOINTS)); do \
		$(BIN)/nds3d info $$name --card > model_cards/$$name.md && \
		cp model_cards/$$name.md $(CHECKPOINTS)/$$name/README.md || exit 1; \
	done

# Rebuild the libraries that the report holds, at the versions in its package.json. Needs npm.
viewer:
	cd nds3d_hub/report/viewer && npm install --no-package-lock && npm run build

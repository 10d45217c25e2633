PYTHON ?= python3
BIN := .venv/bin
CHECKPOINTS := src/nds3d_hub/checkpoints

.PHONY: install demo test lint cards

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/nds3d demo --out demo --overwrite

test: install
	$(BIN)/pytest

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

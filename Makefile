PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint requirements

demo: .venv/.installed
	$(BIN)/loopscope demo $(OPTIONS)

# Tests start many processes, which need not each compile the source. Threads that spin would starve the other tests.
# All run at the lowest priority, or the other tests would starve a dashboard's background jobs.
test: lint .venv/.browser
	$(BIN)/python -m compileall -q core dashboard
	OMP_WAIT_POLICY=passive nice -n 19 $(BIN)/pytest -n 2 --dist loadfile $(OPTIONS)

# mypy learns the installed names, loopscope.core and loopscope.dashboard, from two links.
lint: .venv/.testing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .mypy_path/loopscope
	ln -sfn ../../core .mypy_path/loopscope/core
	ln -sfn ../../dashboard .mypy_path/loopscope/dashboard
	$(BIN)/mypy -p loopscope.core -p loopscope.dashboard

# Needs uv. The pins hold for Python 3.11 and later, on every platform.
requirements:
	uv pip compile --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.txt
	uv pip compile --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --extra test \
		-c requirements.txt -o tests/requirements.txt

.venv/.installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt -e .
	touch $@

# PyTorch is pinned here, since pins for every platform would bring CUDA's gigabytes even with a CPU build.
.venv/.testing: .venv/.installed tests/requirements.txt
	$(BIN)/pip install --quiet -r tests/requirements.txt
	$(BIN)/pip install --quiet torch==2.13.0
	touch $@

.venv/.browser: .venv/.testing
	command -v chromium || command -v chromium-browser || command -v google-chrome || $(BIN)/playwright install chromium
	touch $@

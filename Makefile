# `demo` and `test` need only python3, git and make. Choose another interpreter with `make test PYTHON=python3.12`.
PYTHON ?= python3
PYTEST_ARGS ?=
EXTRAS := test,lint
VERSION := $(shell $(PYTHON) -c 'import sys; print("%d.%d" % sys.version_info[:2])')
DEMO := .venv-demo-$(VERSION)
DEV := .venv-$(VERSION)
OLDEST := .venv-tf2.16-$(VERSION)
RELEASE := $(shell sed -n 's/^version = "\(.*\)"/\1/p' pyproject.toml)
VSCODE := editors/vscode
CODE_SERVER := .tools-code-server
WINDOWS := .tools-windows
JUPYTERLAB := .tools-jupyterlab
BUILD := .venv-build-$(VERSION)

.PHONY: demo test proofs-2.16 lint benchmark oracle regression constraints vsix test-editors test-windows release

# The example has findings on purpose.
demo: $(DEMO)/installed
	$(DEMO)/bin/tf-lint check --exit-zero examples/demo

# Tests start the tool hundreds of times, which is slow without bytecode. Each process holds a TensorFlow, so they are few.
test: $(DEV)/installed
	PATH="$(CURDIR)/$(DEV)/bin:$$PATH" PYTHONDONTWRITEBYTECODE= \
		$(DEV)/bin/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(PYTEST_ARGS)

proofs-2.16: $(OLDEST)/installed
	PATH="$(CURDIR)/$(OLDEST)/bin:$$PATH" $(OLDEST)/bin/python -m pytest tests/proofs tests/library $(PYTEST_ARGS)

lint: $(DEV)/installed
	$(DEV)/bin/ruff check
	$(DEV)/bin/ruff format --check
	$(DEV)/bin/mypy
	$(DEV)/bin/lint-imports

# Needs Node 20 or later.
vsix: $(VSCODE)/node_modules/installed
	mkdir -p dist
	cd $(VSCODE) && node package.mjs $(RELEASE) "$(CURDIR)/dist/tf-lint-$(RELEASE).vsix"

# Needs Node, micromamba and Chromium.
test-editors: release $(DEV)/installed $(CODE_SERVER)/installed $(JUPYTERLAB)/installed
	cd $(VSCODE) && npm run --silent lint
	PATH="$(CURDIR)/$(DEV)/bin:$$PATH:$(CURDIR)/$(JUPYTERLAB)/bin:$(CURDIR)/$(CODE_SERVER)/bin" \
		$(DEV)/bin/python -m pytest tests/editors $(PYTEST_ARGS)

# Runs every test that needs no TensorFlow, under Wine. A worker takes seconds to start there, so most commands share
# one. scripts/wine/install.sh says what must be installed.
SHARE_WORKER ?= 1
test-windows: $(WINDOWS)/installed
	TF_LINT_SHARE_WORKER=$(SHARE_WORKER) scripts/wine/python.sh $(WINDOWS) -m pytest -p no:cacheprovider \
		--numprocesses 2 --dist loadfile $(PYTEST_ARGS)

# The wheel is built from the sdist, so both are shown to be whole.
release: $(BUILD)/installed
	rm -rf dist
	$(MAKE) vsix
	$(BUILD)/bin/python -m build --outdir dist
	cp CHANGELOG.md dist/

benchmark: $(DEV)/installed
	$(DEV)/bin/python benchmarks/speed.py
	$(DEV)/bin/python benchmarks/keystroke.py
	$(DEV)/bin/python benchmarks/saved_files.py
	$(DEV)/bin/python benchmarks/growth.py

oracle: $(DEV)/installed
	$(DEV)/bin/python -m benchmarks.oracle $(ORACLE_ARGS)

BASE ?= HEAD
regression: $(DEV)/installed
	$(DEV)/bin/python benchmarks/regression.py $(BASE) $(REVISION)

# Needs uv. Pins that still fit are kept; add UV_ARGS=--upgrade to move them.
COMPILE = uv pip compile --quiet --universal --python-version 3.10 --no-header --no-annotate $(UV_ARGS) pyproject.toml
constraints:
	$(COMPILE) --all-extras --output-file constraints/current.txt
	printf '%s\n' tensorflow==2.16.2 keras==3.0.5 \
		| $(COMPILE) --extra test --constraints - --output-file constraints/tf2.16.txt

$(VSCODE)/node_modules/installed: $(VSCODE)/package-lock.json
	cd $(VSCODE) && npm ci --no-audit --no-fund
	touch $@

# The Python extension's package asks for an older Node than code-server does, and runs on the newer.
$(CODE_SERVER)/installed:
	micromamba create --yes --quiet --prefix "$(CURDIR)/$(@D)" --channel conda-forge code-server=4.114
	micromamba install --yes --quiet --prefix "$(CURDIR)/$(@D)" --channel conda-forge --no-deps vscode-python=2023.14
	touch $@

$(JUPYTERLAB)/installed: constraints/current.txt
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --no-compile --constraint $< \
		'jupyterlab==4.7.*' 'jupyterlab-lsp==5.3.*'
	touch $@

$(BUILD)/installed: constraints/current.txt
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --constraint $< build
	touch $@

$(WINDOWS)/installed: constraints/current.txt pyproject.toml scripts/wine/install.sh $(wildcard scripts/wine/*.c)
	scripts/wine/install.sh $(@D) $(PYTHON)
	touch $@

define install
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --constraint $< --editable '$(1)'
	touch $@
endef

$(DEMO)/installed: constraints/current.txt pyproject.toml
	$(call install,.)

$(DEV)/installed: constraints/current.txt pyproject.toml
	$(call install,.[$(EXTRAS)])

$(OLDEST)/installed: constraints/tf2.16.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("TensorFlow 2.16 needs Python 3.10 to 3.12" if sys.version_info >= (3, 13) else 0)'
	$(call install,.[test])

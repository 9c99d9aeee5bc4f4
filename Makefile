PYTHON ?= python3
BIN := .venv/bin
NPM := npm --prefix frontend --silent
APP := webapp/static/suture/app.js
SCHEMA := frontend/src/api/schema.d.ts
# Tools that read Django's settings get a data folder of their own, not the user's.
SCRATCH := SUTURE_HOME=.venv/scratch DATABASE_URL= REDIS_URL=
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder
# These run a second time, on PostgreSQL and Redis. The file formats use neither.
BACKEND := tests/annotator tests/released tests/webapp --ignore tests/annotator/formats

# Tests start many processes, each of which would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run install test test-frontend lint lint-python lint-frontend bench fuzz schema lock

run: install
	@exec $(BIN)/suture serve --demo $(ARGS)

install: .venv/installed $(APP)

test:
	@$(MAKE) --no-print-directory --jobs 2 lint test-frontend
	OMP_NUM_THREADS=1 $(PYTEST)
	OMP_NUM_THREADS=1 TEST_ON=servers $(PYTEST) $(BACKEND)

test-frontend: frontend/node_modules/.package-lock.json
	$(NPM) run test

lint: lint-python lint-frontend install .venv/schema.d.ts
	@cmp -s .venv/schema.d.ts $(SCHEMA) || { echo "$(SCHEMA) is out of date: run make schema"; exit 1; }

lint-python: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(SCRATCH) $(BIN)/mypy
	$(BIN)/lint-imports

lint-frontend: frontend/node_modules/.package-lock.json
	$(NPM) run types
	$(NPM) run lint

bench: install
	@grep -qs __main__ benchmarks/$(NAME).py || { echo "Choose a benchmark: make bench NAME=effort, accuracy, details, learning, coding, results, papers, speed, loop, files, faults or load"; exit 1; }
	@test $(NAME) != speed || $(BIN)/pip install --quiet --constraint requirements.lock 'spacy>=3.8,<4' >&2
	@test $(NAME) != load || $(BIN)/pip install --quiet --constraint requirements.lock schemathesis >&2
	@test $(NAME) != details || { $(PYTHON) -m venv .venv/medspacy && .venv/medspacy/bin/pip install --quiet medspacy==1.3.1; } >&2
	@case $(NAME) in coding|results) false;; esac || { $(PYTHON) -m venv .venv/fasthpocr && .venv/fasthpocr/bin/pip install --quiet FastHPOCR==0.1.4 pronto tqdm pyhpo==4.0.0; } >&2
	@$(BIN)/python -m benchmarks.$(NAME)

fuzz: install
	$(BIN)/pip install --quiet --constraint requirements.lock atheris
	$(BIN)/python -m tests.annotator.formats.fuzz $(or $(SECONDS),600)

schema: .venv/schema.d.ts
	cp $< $(SCHEMA)

lock: install
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' | grep -Eiv '^(nvidia|cuda|triton)' > requirements.lock

.venv/schema.d.ts: .venv/installed frontend/node_modules/.package-lock.json $(shell find annotator webapp -name '*.py')
	$(SCRATCH) $(BIN)/suture spectacular --validate --fail-on-warn --file .venv/schema.yaml
	frontend/node_modules/.bin/openapi-typescript .venv/schema.yaml --output $@

.venv/installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { echo "Suture needs Python 3.11 or newer. Name one: make PYTHON=python3.12"; exit 1; }
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint requirements.lock --editable '.[dev,papers]'
	@touch $@

frontend/node_modules/.package-lock.json: frontend/package-lock.json
	@command -v npm > /dev/null || { echo "Suture's build needs Node.js 20.19, 22.12 or newer: see nodejs.org"; exit 1; }
	npm --prefix frontend ci --include=dev

$(APP): frontend/node_modules/.package-lock.json frontend/vite.config.ts $(shell find frontend/src frontend/public -type f)
	$(NPM) run build

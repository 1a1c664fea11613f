PYTHON ?= python3
VENV ?= .venv

.PHONY: stale all

stale: $(VENV)/.ready  ## make the generated files whose sources have changed
	PYTHONPATH=.. $(VENV)/bin/python build.py

all:  ## make every generated file again
	rm -f built.json
	$(MAKE) stale

$(VENV)/.ready:
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet pillow weasyprint 'wireviz>=0.4.1,<0.5'
	@touch $@

"""Runs in the guest: prints the saved game's state, in half the time of `export | replay`."""

import json
from pathlib import Path

from pi_app.journal.queries import load_saved
from pi_app.rules.state import state_of

print(json.dumps(state_of(load_saved(Path("/var/lib/dicebox")).game)))

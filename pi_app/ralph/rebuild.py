"""Solves the named games again, for the tables that ship: `python -m pi_app.ralph.rebuild`."""

from pi_app.ralph.cache import SHIPPED, OddsCache, file_name
from pi_app.rules.house import GAMES

if __name__ == "__main__":
    for rules in GAMES.values():
        positions = sum(OddsCache(SHIPPED).solve(rules))
        print(f"{positions} positions in {SHIPPED / file_name(rules)}")

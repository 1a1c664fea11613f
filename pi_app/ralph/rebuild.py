"""Solves the default rules again, for the table that ships: `python -m pi_app.ralph.rebuild`."""

from pi_app.ralph.cache import SHIPPED, OddsCache, file_name
from pi_app.rules.house import HouseRules

if __name__ == "__main__":
    positions = sum(OddsCache(SHIPPED).solve(HouseRules()))
    print(f"{positions} positions in {SHIPPED / file_name(HouseRules())}")

"""What a quarter is worth at this table."""

from decimal import Decimal
from typing import Annotated

from msgspec import Meta, Struct


class Coin(Struct, frozen=True):
    value: Annotated[float, Meta(ge=0.01, le=10_000)] = 0.25
    symbol: Annotated[str, Meta(max_length=4)] = "$"

    def amount(self, quarters: int) -> str:
        """Return an amount such as $0.75, or 3 kr where the symbol is a word."""
        value = Decimal(str(self.value))
        figure = f"{abs(quarters) * value:.{2 if value % 1 else 0}f}"
        written = f"{figure} {self.symbol}" if self.symbol.isalpha() else f"{self.symbol}{figure}"
        return f"-{written}" if quarters < 0 else written

"""The night's ledger."""

from pi_app.box.events import Command
from pi_app.box.menus.navigation import enter, leave
from pi_app.box.menus.pages import Listing, Option
from pi_app.box.news import quarters
from pi_app.box.state import BoxState
from pi_app.history.ledger import Ledger
from pi_app.rules.refusal import count


def ask_for(box: BoxState) -> BoxState:
    return box.cause(Command.COUNT_TONIGHT)


def show(box: BoxState, ledger: Ledger) -> BoxState:
    if len(box.menu) != 1:
        return box  # they have moved on since they asked
    if not ledger.games:
        return box.refuse("No game has ended tonight")
    coin = box.panel.coin
    nets = (
        Option(name, leave, "+" * (net > 0) + coin.amount(net), _standing(net))
        for name, net in ledger.nets
    )
    payments = (
        Option(f"{p.payer} pays {p.payee}", leave, coin.amount(p.quarters), f"to {p.payee}")
        for p in ledger.payments
    )
    title = f"Tonight, {count(ledger.games, 'game')}"
    return enter(box, Listing(title, (*nets, *payments), verb="done"))


def _standing(net: int) -> str:
    return f"{quarters(abs(net))} {'up' if net > 0 else 'down'}" if net else "even"

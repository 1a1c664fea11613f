"""The answer to a roll that the box saw for itself, be it the tower's or Ralph's."""

from pi_app.box.events import Sound
from pi_app.box.keeping import chosen_faces, preview
from pi_app.box.news import SOUNDS, bust, news_of
from pi_app.box.state import BoxState


def announce_roll(box: BoxState, sure: bool = True) -> BoxState:
    """The table cheers when the dice fall, and not when they are kept."""
    game = box.game
    if not sure:
        return box.sound(Sound.UNSURE)
    news = news_of(game, preview(box)[0], chosen_faces(box), verb="throw on")
    if game.turn.bust:
        news = bust(game.player.name, game.turn.points)
    return box.announce(news).sound(SOUNDS[news.news]) if news else box.sound(Sound.ACCEPTED)

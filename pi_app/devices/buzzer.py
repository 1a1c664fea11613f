"""Tunes on a passive buzzer. The game loop's clock times the notes, so there is no thread."""

from gpiozero import PWMOutputDevice

from pi_app.box.events import Sound
from pi_app.config.settings import Config
from pi_app.devices.hardware import PinFactory
from pi_app.devices.pins import claiming

# Hertz and milliseconds; 0 Hz is a rest. Good news rises, and bad news falls or is low.
TUNES: dict[Sound, tuple[tuple[int, int], ...]] = {
    Sound.ACCEPTED: ((2093, 25),),
    Sound.REFUSED: ((330, 90), (0, 50), (330, 90)),
    Sound.UNSURE: ((1047, 110), (0, 40), (1047, 50), (1245, 50), (1480, 110)),  # a question
    Sound.BANKED: ((1568, 70), (2093, 160)),
    Sound.BUST: ((784, 130), (659, 130), (523, 300)),
    Sound.FANFARE: ((1047, 70), (1319, 70), (1568, 70), (2093, 180)),
    Sound.WIN: ((1047, 130), (1319, 130), (1568, 130), (2093, 260), (1568, 130), (2093, 520)),
}


class Buzzer:
    def __init__(self, config: Config, pins: PinFactory) -> None:
        self._notes: list[tuple[int, int]] = []  # when each starts, and its pitch
        self._output = None
        if config.buzzer:
            # Not TonalBuzzer, whose range stops far below where a piezo is loud.
            with claiming(config.buzzer.pin, "the buzzer"):
                self._output = PWMOutputDevice(config.buzzer.pin, pin_factory=pins)

    def play(self, sound: Sound, now: int) -> None:
        """A new tune cuts the old one short."""
        self._notes = []
        for hertz, length in (*TUNES[sound], (0, 0)) if self._output else ():
            self._notes.append((now, hertz))
            now += length

    def tick(self, now: int) -> int | None:
        """Returns when the next note starts."""
        due = [hertz for start, hertz in self._notes if start <= now]
        if due and self._output:
            del self._notes[: len(due)]
            if due[-1]:
                self._output.frequency = due[-1]
            self._output.value = 0.5 if due[-1] else 0
        return self._notes[0][0] if self._notes else None

    def close(self) -> None:
        if self._output:
            self._output.close()

"""Through a real process, except where the order of the questions is what matters."""

import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path
from queue import Queue
from threading import Thread

import pytest

from pi_app.odds.advice import Advice, Strength
from pi_app.odds.advise import advise
from pi_app.ralph import process
from pi_app.ralph.adviser import Adviser
from pi_app.ralph.cache import OddsCache
from pi_app.ralph.process import AdviceRequest
from pi_app.ralph.server import AdviceServer
from tests.odds.reference import seated

START = seated(0, 0)
SHORT = seated(0, 0, rules="target 100, rolls 1")


@pytest.fixture
def answers():
    return []


@pytest.fixture
def adviser(tmp_path, answers):
    adviser = Adviser(tmp_path, lambda *answer: answers.append(answer))
    yield adviser
    adviser.close()


def ask(adviser, answers, game, strength=Strength.BEST):
    ticket = len(answers)
    adviser.ask(ticket, game, strength)
    adviser.wait_until_idle()
    assert answers[-1][0] == ticket
    return answers[-1][1]


def child(adviser):
    return adviser._process._child


def test_he_answers_from_a_low_priority_process_that_ends_on_close(adviser, answers):
    adviser.wait_until_idle()
    assert child(adviser) is None
    assert ask(adviser, answers, START).win[0] == pytest.approx(0.52803, abs=5e-6)
    rolled = seated(0, 0, then="roll 1 1 5 2 3 4")
    assert ask(adviser, answers, rolled, Strength.EASY).keep == (1, 1, 5)
    assert adviser.advice(rolled).keep == (1,)
    three = seated(100, 200, 300)
    assert adviser.chances([START, three]) == [answers[0][1].win, pytest.approx(advise(three).win)]
    ralph = child(adviser)
    assert os.getpriority(os.PRIO_PROCESS, ralph.pid) >= 15
    adviser.close()
    assert ralph.poll() is not None
    assert adviser.chances([START]) is None


def test_new_rules_are_estimated_until_he_has_solved_them(adviser, answers, tmp_path):
    assert not ask(adviser, answers, SHORT).exact
    give_up = time.monotonic() + 60
    while not ask(adviser, answers, SHORT).exact:
        assert time.monotonic() < give_up
        time.sleep(0.05)
    assert AdviceServer(OddsCache(tmp_path / "odds")).answer(AdviceRequest(SHORT)).exact


def test_a_chart_or_a_huge_target_starts_no_solve(tmp_path):
    server = AdviceServer(OddsCache(tmp_path))
    for question in (
        AdviceRequest(SHORT, in_play=False),
        AdviceRequest(seated(0, 0, rules="target 10000")),
    ):
        assert not server.answer(question).exact
    assert server._work is None


def test_he_recovers_from_being_killed_and_from_hanging(adviser, answers, monkeypatch, caplog):
    first = ask(adviser, answers, START)
    child(adviser).kill()
    child(adviser).wait()
    assert ask(adviser, answers, START) == first
    child(adviser).send_signal(signal.SIGSTOP)
    with monkeypatch.context() as patch:
        patch.setattr(process, "TIMEOUT_S", 0.05)
        assert ask(adviser, answers, START) is None
    assert "Ralph has no answer" in caplog.text
    assert ask(adviser, answers, START) == first


def test_a_process_that_cannot_start_is_reported_once(adviser, answers, monkeypatch, caplog):
    monkeypatch.setattr(sys, "executable", "/nowhere/python")
    assert ask(adviser, answers, START) is None
    assert adviser.chances([START]) is None
    assert len(caplog.records) == 1


def test_the_newest_question_goes_ahead_of_older_ones_and_of_a_chart(adviser, answers, monkeypatch):
    begun, finish = Queue(), Queue()

    def slowly(_, question):
        begun.put(question.game.player.score)
        return finish.get(timeout=30)

    monkeypatch.setattr(process.AdviceProcess, "answer", slowly)
    chart = Thread(target=adviser.chances, args=([seated(5, 0), seated(10, 0)],))
    chart.start()
    order = [begun.get(timeout=30)]
    adviser.ask(1, seated(100, 0))
    adviser.ask(2, seated(200, 0))
    for _ in range(3):
        finish.put(Advice((1, 0), exact=True))
    chart.join()
    assert [*order, begun.get(), begun.get()] == [5, 200, 10]
    assert [ticket for ticket, _ in answers] == [2]


DAEMON = """
import sys
from pathlib import Path
from pi_app.ralph.adviser import Adviser
from pi_app.rules.referee import start
from pi_app.rules.house import HouseRules
adviser = Adviser(Path(), lambda _, advice: print(advice.exact, "numpy" in sys.modules, flush=True))
adviser.ask(1, start("AB", HouseRules(target=2000)))
sys.stdin.read()
"""


def test_he_dies_with_the_daemon_even_in_the_middle_of_a_solve(tmp_path):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    with subprocess.Popen([sys.executable, "-c", DAEMON], cwd=tmp_path, env=env, **pipes) as daemon:
        assert daemon.stdout.readline() == b"False False\n"
        daemon.kill()
        # Ralph shares this pipe, so it ends only when he has gone too.
        assert select.select([daemon.stderr], [], [], 20)[0]
        assert daemon.stderr.read() == b""

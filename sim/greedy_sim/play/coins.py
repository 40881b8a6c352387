"""A person plays Greedy Coins or Pig, by stepping the tournament's own engine."""

from __future__ import annotations

import re
from collections import deque
from functools import cached_property
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Ints
from greedy_sim.core.match import Conditions, Deal, Event, Question, Seat
from greedy_sim.errors import BadInput, quote
from greedy_sim.files.terminal import BAD, GOOD, say
from greedy_sim.games.coins.rules import ONE_DIE, TWO_DICE, WIPE, CoinsRules, race_of, verb
from greedy_sim.games.coins.wording import Chose, Flipped, TurnBegins, describe_rules, narrate
from greedy_sim.kinds.race.engine import RaceMatch
from greedy_sim.play import coach, prompts
from greedy_sim.play.coach import Account, Mistake
from greedy_sim.play.session import Computer, Session, events_of
from greedy_sim.solvers.race import turn

_PLACES = {"f": 0, "r": 0, "flip": 0, "roll": 0, "h": 1, "hold": 1}


class Cup:
    """Throws the scripted flips and then random ones, and keeps how each looked."""

    def __init__(self, rules: CoinsRules, script: str | None, rng: np.random.Generator) -> None:
        self._rules, self._rng = rules, rng
        self._title, looks = _looks(rules)
        self._faces = {look: points for look, points, _ in looks}
        self._chances = np.array([weight for *_, weight in looks]) / sum(w for *_, w in looks)
        self._script = deque(map(self._read, re.findall(r"[^,\s]+", (script or "").upper())))
        self.thrown: deque[str] = deque()

    def _read(self, flip: str) -> str:
        coins = self._rules.coins
        if self._title == "DICE":
            flip = re.sub(r"^(\d)\D?(\d)$", r"\1+\2", flip)
        if not (re.fullmatch(f"[HT]{{{coins}}}", flip) if coins else flip in self._faces):
            wanted = f"{coins} letters H or T" if coins else f"one of {', '.join(self._faces)}"
            wanted = "two dice, such as 3+4" if self._title == "DICE" else wanted
            raise BadInput(f"Each of --flips must be {wanted}, not {quote(flip)}.")
        return flip

    def _random(self) -> str:
        if self._rules.coins:
            return "".join(self._rng.choice(["H", "T"], self._rules.coins))
        return str(self._rng.choice(list(self._faces), p=self._chances))

    def throw(self, choice: Ints) -> Ints:
        """The edge of the race's turn that one flip, or holding, comes to."""
        track = race_of(self._rules).track
        edges = track.course.turn
        if edges.only_banks[choice[0]]:
            return edges.first_edge[choice]
        flip = self._script.popleft() if self._script else self._random()
        self.thrown.append(f"{self._title} : {flip.replace('+', ' ')}")
        points = flip.count("H") if self._rules.coins else self._faces[flip]
        if points > 0:
            return np.flatnonzero(edges.gains * track.unit == points)
        return np.flatnonzero(edges.leads_to == (turn.WIPE if points == WIPE else turn.BUST))


def _looks(rules: CoinsRules) -> tuple[str, list[tuple[str, int, int]]]:
    """What is thrown, and each way that it can look, with its points and weight."""
    if (rules.faces, rules.wipe) == TWO_DICE:
        throws = [(a, b) for a in range(1, 7) for b in range(1, 7)]
        points = [(a + b, 0, WIPE)[(a, b).count(1)] for a, b in throws]
        return "DICE", [(f"{a}+{b}", n, 1) for (a, b), n in zip(throws, points, strict=True)]
    is_die = (rules.faces, rules.wipe) == ONE_DIE  # Its bust is its 1.
    looks = [(str(points or int(is_die)), points, weight) for points, weight in rules.faces]
    looks += [("WIPE", WIPE, rules.wipe)] if rules.wipe else []
    return "COINS" if rules.coins else "DIE" if is_die else "FACE", looks


def play(session: Session, flips: str | None) -> None:
    """Game after game, until the person has had enough. The seat after the winner's starts."""
    game = session.game
    cup, computers = Cup(game.rules, flips, session.rng), session.computers(len(game.seats) - 1)
    title = game.name.replace("-", " ").title().replace("Two Dice", "Two-Dice")
    banner, title = ("Greedy Coins", "Greedy Coin") if game.name == "coins" else (title, title)
    with prompts.explaining(describe_rules(game.rules)):
        say(f"WELCOME TO {banner.upper()}")
        prompts.introduce()
        starter = _OneGame(session, cup, computers, 0).play() + 1
        while prompts.again(f"Do you want to play {title} again?"):
            starter = _OneGame(session, cup, computers, starter).play() + 1


class _OneGame:
    """One game. The person is player 0 and the computers follow, whichever of them starts."""

    def __init__(self, session: Session, cup: Cup, computers: list[Computer], starter: int) -> None:
        self._session, self._game = session, session.game
        self._cup, self._computers = cup, computers
        self._rules: CoinsRules = session.game.rules
        count = len(computers) + 1
        self._player_in = [(starter + seat) % count for seat in range(count)]
        self._seat_of = [self._player_in.index(player) for player in range(count)]
        self._names = ["You", *(["AI"] if count == 2 else (f"AI {n}" for n in range(1, count)))]
        self._showing = ""

    def play(self) -> int:
        """The player who wins."""
        rng, conditions = self._session.rng, Conditions(per_game=True, narrated=True)
        computers = {self._seat_of[n]: one for n, one in enumerate(self._computers, 1)}
        seats = [Seat(self._computers[p - 1].rng if p else rng) for p in self._player_in]
        race, throw = race_of(self._rules), self._cup.throw
        match = RaceMatch(race, rng, Deal(1), seats, conditions, narrate, throw)
        for event in events_of(self._game, match, computers, self._ask):
            self._tell(event)
        return self._close(match.board.totals[:, 0].tolist())

    def _ask(self, question: Question) -> int:
        again = "(F)lip" if self._rules.coins else "(R)oll"
        prompt = f"{self._showing} Pot : {question.view.pot[0]} {again} Again or (H)old?"
        return prompts.choose(prompt, _PLACES, f"Please type {again[1]} or H.")

    def _scores(self, by_seat: list[int] | tuple[int, ...], mark: str) -> str:
        pairs = zip(self._names, self._seat_of, strict=True)
        return "SCORE " + " ".join(f"{name}{mark}{by_seat[seat]}" for name, seat in pairs)

    def _tell(self, event: Event) -> None:
        match event:
            case TurnBegins(seat, scores):
                say(self._scores(scores, " : "))
                prompts.ask(f"{self._whose_turn(self._player_in[seat])} Hit enter to continue.")
            case Flipped():
                self._showing = self._cup.thrown.popleft()
                if event.points <= 0:
                    loss = (
                        f"WIPE: the score of {event.score} is lost too" if event.points else "BUST"
                    )
                    say(f"{self._showing} Pot : {event.pot_before} {loss}", BAD)
                elif event.won or self._player_in[event.seat] or self._must_flip(event):
                    say(f"{self._showing} Pot : {event.pot}")
            case Chose() if self._session.coached:
                self._judge(event)

    def _must_flip(self, flipped: Flipped) -> bool:
        """Otherwise a prompt follows, which shows the pot."""
        return not flipped.score and flipped.pot < self._rules.opening

    def _whose_turn(self, player: int) -> str:
        if not player:
            return "Your turn."
        if len(self._names) > 2:
            return f"It's the turn of {self._names[player]} ({self._computers[player - 1].spec})."
        # Greedy Coins keeps the spelling of its source text.
        return (
            "Its the computers turn." if self._game.name == "coins" else "It's the computer's turn."
        )

    @cached_property
    def _solved(self) -> Any:
        """Only when first needed, so that solving does not delay the first prompt."""
        return self._game.exact.solver().solve()

    @cached_property
    def _account(self) -> Account:
        start = self._solved.scores[self._seat_of[0]]
        return Account(start, start)

    def _judge(self, choice: Chose) -> None:
        view, persons = choice.view, not self._player_in[choice.seat]
        values = dict(enumerate(self._solved.values_in(view)))
        cost = self._account.charge(persons, values, int(choice.holds))
        self._account.made += [(view, int(choice.holds))] * persons
        if persons and cost:
            coach.point_out(Mistake(verb(self._rules) if choice.holds else "hold", cost))

    def _close(self, totals: list[int]) -> int:
        winner = self._player_in[totals.index(max(totals))]
        who = self._names[winner] if len(totals) > 2 else "the computer"
        sharing, mine = totals.count(max(totals)), totals[self._seat_of[0]] == max(totals)
        if sharing > 1:
            say("It's a tie, and you share the win" if mine else "Sorry, the others share the win")
        else:
            say("Congratulations, you won" if mine else f"Sorry, {who} won", GOOD if mine else None)
        say(self._scores(totals, " " if len(totals) == 2 else " : "))
        if self._session.coached:
            self._account.now = mine / sharing
            coach.sum_up(self._account)
            coach.advise(self._game, self._account, self._game.exact.solver().solve())
        return winner

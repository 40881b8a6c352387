"""A person plays bankroll."""

from dataclasses import replace

from greedy_sim.core.match import Deal, Question, Seat
from greedy_sim.errors import BadInput, plural
from greedy_sim.files.terminal import GOOD, say
from greedy_sim.games.bankroll.game import Staked
from greedy_sim.games.bankroll.rules import BankrollRules
from greedy_sim.play import coach, prompts
from greedy_sim.play.coach import Account, Mistake
from greedy_sim.play.session import Session, events_of


def play(session: Session) -> None:
    rules: BankrollRules = session.game.rules
    session.computers(0)
    explanation = [
        f"Each round you stake whole dollars. With a chance of {100 * rules.chance:.4g}% you win "
        f"{plural(rules.payout, 'dollar')} for each, and otherwise you lose them.",
        f"The game ends after {plural(rules.rounds, 'round')}, at 0, or at {rules.goal:,}.",
    ]
    with prompts.explaining(explanation):
        for line in "WELCOME TO BANKROLL", *explanation:
            say(line)
        _one_game(session, rules)
        while prompts.again("Do you want to play again?"):
            _one_game(session, rules)


def _one_game(session: Session, rules: BankrollRules) -> None:
    game, rng, money, left = session.game, session.rng, rules.money, rules.rounds
    solved = game.exact.solver().solve() if session.coached else None
    best = solved.scores[0] if solved else 0.0
    account = Account(best, best, scoring=game.scoring, of="expected money")
    match = game.start(Deal(1), [Seat(rng)], rng, replace(game.about.conditions, narrated=True))
    for staked in events_of(game, match, {}, _ask):
        assert isinstance(staked, Staked)
        change = abs(staked.money - money)
        is_capped = staked.won and change < staked.stake * rules.payout
        why = f", as nobody may have more than {rules.goal:,}" * is_capped
        say(f"You {'win' if staked.won else 'lose'} {change:,}{why}.")
        if solved:
            values = solved.move_values(money=money, rounds_left=left)
            if cost := account.charge(True, values, staked.stake):
                better = solved.table.stakes[left - 1, money]
                coach.point_out(Mistake(f"stake {better:,}", cost), game.scoring)
        money, left = staked.money, left - 1
    played = plural(rules.rounds - left, "round")
    if money == rules.goal:
        say(f"Congratulations, you reached {money:,} in {played}!", GOOD)
    else:
        say(
            f"You end with {money:,} after {played}."
            if money
            else f"You are ruined after {played}."
        )
    if solved:
        account.now = money
        coach.sum_up(account, alone=True)


def _ask(question: Question) -> int:
    view = question.view
    most = min(int(view.money[0]), view.rules.largest_bet)

    def stake(typed: str) -> int:
        digits = typed.removeprefix("$")
        if not (digits.isdecimal() and len(digits) < 20 and int(digits) <= most):
            raise BadInput(f"A stake is a whole number from 0 to {most:,}.")
        return int(digits)

    left = plural(int(view.rounds_left[0]), "round")
    return prompts.ask_until(f"You have {view.money[0]:,}, with {left} left. Your stake?", stake)

"""What the coach says."""

from greedy_sim.core.coach import Account, Mistake
from greedy_sim.terminal.printing import say


def point_out(mistake: Mistake | None) -> None:
    if mistake:
        cost = f"{mistake.cost:.2%}" if mistake.cost >= 5e-5 else "under 0.01%"
        say(f"Coach: better to {mistake.better}; that cost you {cost} of win chance.")


def sum_up(account: Account) -> None:
    say(f"Coach: your win chance went from {account.start:.2%} to {account.now:.2%}.")
    say(
        f"Coach: luck {account.luck:+.2%}, skill {account.skill:+.2%} (your mistakes cost "
        f"{account.own_errors:.2%}, the computer's {account.opponent_errors:.2%})."
    )

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from greedy_sim import solve
from support import COMMAND, heed_ctrl_c, needs_posix

EXAMPLE = Path(__file__).with_name("coins_example.txt").read_text().splitlines()


def test_the_games_own_example_line_for_line(cli):
    asked_again = {number + 1 for number, line in enumerate(EXAMPLE) if line.endswith("(H)old? e")}
    flips = [
        line.split()[2]
        for n, line in enumerate(EXAMPLE)
        if line.startswith("COINS") and n not in asked_again
    ]
    answers = [
        found[1]
        for line in EXAMPLE
        if (found := re.search(r"(?:old\?|N\)|continue\.) ?(\w?)$", line))
    ]
    ran = cli("play coins --flips", ",".join(flips), typed="\n".join(answers[:-1]) + "\n")
    lines = [line.rstrip() for line in ran.out.splitlines() if not line.startswith("Please type")]
    assert lines == [*EXAMPLE, "Goodbye."]
    assert ran.status == 0


def test_the_loser_starts_the_next_game(cli):
    ran = cli("play pig --target 6 --flips 2,1,6,6", typed="\nR\n\nYES\n\nno\n")
    assert [line.rstrip() for line in ran.out.splitlines()][3:] == [
        "DIE : 2 Pot : 2 (R)oll Again or (H)old? R",
        "DIE : 1 Pot : 2 BUST",
        "SCORE You : 0 AI : 0",
        "It's the computer's turn. Hit enter to continue.",
        "DIE : 6 Pot : 6",
        "Sorry, the computer won",
        "SCORE You 0 AI 6",
        "Do you want to play Pig again? (YES/Y/NO/N) YES",
        "SCORE You : 0 AI : 0",
        "Your turn. Hit enter to continue.",
        "DIE : 6 Pot : 6",
        "Congratulations, you won",
        "SCORE You 6 AI 0",
        "Do you want to play Pig again? (YES/Y/NO/N) no",
    ]


def percentages(text):
    return [float(figure) for figure in re.findall(r"([-+]?[\d.]+)%", text)]


def test_the_coach_prices_a_mistake_and_splits_luck_from_skill(cli):
    # Piglet to 2: holding at 1 leaves 2/5 to the opponent, so 3/5; flipping on wins 5/7.
    ran = cli(
        "play coins --coins 1 --target 2 --coach --opponent optimal --flips H,H,H",
        typed="\nh\n\nn\n",
    )
    mistake, course, split = (percentages(line) for line in ran.out.splitlines() if "Coach" in line)
    assert "better to flip" in ran.out and mistake == [round(100 * (5 / 7 - 3 / 5), 2)]
    assert course == [57.14, 0] and split == [-45.71, -11.43, 11.43, 0]


def test_the_odd_even_coach_judges_against_the_equilibrium_not_hindsight(cli):
    values = solve("odd-even", money=20).move_values(side="odd", money=20)
    lucky = cli("play odd-even --money 20 --coach --opponent fixed:2", typed="odd\n1\n")
    assert "you won" in lucky.out and "better to" not in lucky.out and len(set(values)) == 10
    values = solve("odd-even", money=25).move_values(side="odd", money=25)
    worst, best = min(values, key=values.get), max(values, key=values.get)
    won_badly = cli(
        f"play odd-even --money 25 --coach --opponent fixed:{1 + worst % 2}",
        typed=f"odd\n{worst}\n0\n",
    )
    assert (
        "you win" in won_badly.out
        and f"cost you {values[best] - values[worst]:.2%}" in won_badly.out
    )
    lost_well = cli(
        f"play odd-even --money 25 --coach --opponent fixed:{best}", typed=f"odd\n{best}\n0\n"
    )
    assert "computer wins" in lost_well.out and "better to" not in lost_well.out


def test_odd_even_asks_again_and_shows_each_round(cli):
    ran = cli(
        "play odd-even --opponent fixed:4 --computer-money 30",
        typed="1\n EVEN \n11\nx\n\n3\n10\n10\n",
    )
    assert ran.out.count("odd or even?") == 2 and ran.out.count("A bet is a whole number") == 3
    assert (
        "You bet 3 and the computer bet 4: 7 is odd, so the computer wins 7.\n"
        "You have 93; the computer has 37."
    ) in ran.out
    assert "You have 121; the computer has 9.\nCongratulations, you won in 3 rounds!" in ran.out


def test_a_bet_of_0_quits_and_moves_no_money(cli):
    assert (
        "You quit after 0 rounds with 100 against 100" in cli("play odd-even", typed="odd\n0\n").out
    )


@pytest.mark.parametrize("side", ["odd", "even"])
def test_the_computer_commits_before_the_person_is_asked(cli, write, side):
    ran = cli(
        "play odd-even --opponent",
        write("f.py", "def bet():\n    return 0\n"),
        typed=f"{side}\n1\n",
    )
    assert ran.status == 1 and "f.py" in ran.err and "Your bet" not in ran.out


@needs_posix("a signal that ends a read from a pipe")
@pytest.mark.parametrize(
    "command", ["play coins", "play odd-even", "play word-guess", "play high-card", "menu"]
)
def test_end_of_input_and_ctrl_c_leave_cleanly(cli, command):
    ran = cli(command)
    assert (ran.status, ran.err) == (0, "") and ran.out.endswith("Goodbye.\n")
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, *command.split()], preexec_fn=heed_ctrl_c, **pipes) as process:
        while not process.stdout.read1().endswith(b" "):
            assert process.poll() is None
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1].strip() == b"Interrupted."
        assert process.returncode == 130


def test_word_guess_with_accents_spaces_and_repeats(cli):
    ran = cli("play word-guess --lives 2", typed="12\nÉté-A b\nE\né\nzz\nz\nt\na\nb\n")
    assert re.findall(r"Word: (.{7})", ran.out) == [
        "***-* *",
        "é*é-* *",
        "é*é-* *",
        "été-* *",
        "été-a *",
        "été-a b",
    ]
    assert "already guessed e" in ran.out and "Lives: 1" in ran.out and "Congratulations" in ran.out
    assert "out of lives. The word was ox" in cli("play word-guess --lives 1", typed="ox\na\n").out


def test_the_computer_sets_or_guesses_the_word(cli, write):
    assert (
        "found the word hi"
        in cli(
            "play word-guess --setter computer --words", write("w.txt", "hi"), typed="h\ni\n"
        ).out
    )
    assert (
        "computer found the word zebra"
        in cli("play word-guess --guesser computer", typed="zebra\n").out
    )
    unlisted = cli("play word-guess --guesser computer --lives 26", typed="a quixotic plan\n")
    assert "computer found the word a quixotic plan" in unlisted.out


@needs_posix("a pseudo-terminal")
def test_the_secret_never_reaches_a_terminal():
    import pty

    ours, theirs = pty.openpty()
    terminal = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    with subprocess.Popen(
        [*COMMAND, "play", "word-guess"], start_new_session=True, **terminal
    ) as process:
        screen = b""
        for prompt, answer in (b"hidden): ", b"walrus\n"), (b"letter: ", b"\x04"):
            while not screen.endswith(prompt):
                screen += os.read(ours, 1000)
            os.write(ours, answer)
    assert process.returncode == 0 and b"******" in screen and b"walrus" not in screen


def test_the_menu_has_its_seven_options_and_survives_errors(cli):
    misses = "\n".join("abcdefghijk")
    typed = (
        "8\n1\nx\n1\n$2\n2\nA\nB\n3\n4\n1\n14\n2\n3\n4\nking\nh.txt\n5\n"
        f"none.txt\n5\nh.txt\n6\nz\n{misses}\nz\n7\n"
    )
    ran = cli("menu --seed 1", typed=typed)
    assert ran.out.startswith(
        "1. Make change\n2. High card\n3. Deal hand\n4. Save dream hand\n"
        "5. Display dream hand\n6. Word guess\n7. Quit\n"
    )
    expected = (
        "not a valid option.*not an amount.*Dollars: 1.*A draws.*Average.*"
        "not a card.*no file none.txt.*Hand: Ace, Two, Three, Four, King.*"
        "in 12 guesses"
    )
    assert ran.status == 0 and re.search(expected, ran.out, re.DOTALL)


def test_high_card_names_the_winner_or_a_tie(cli):
    from greedy_sim import card_name, high_card

    endings = set()
    for seed in range(40):
        first, second = high_card(seed)
        ending = "It's a tie." if first == second else "A wins!" if first > second else "B wins!"
        out = cli(f"play high-card --seed {seed}", typed="A\nB\n").out
        assert out.endswith(
            f"A draws: {card_name(first)}\nB draws: {card_name(second)}\n{ending}\n"
        )
        endings.add(ending)
    assert len(endings) == 3


def test_solve_and_analyse_print_json(cli):
    solved = json.loads(cli("solve coins --against hold-at:8 --json").out)
    assert solved["first_seat_win"] == pytest.approx(0.7379515419, abs=1e-9)
    analysed = json.loads(cli("analyze coins hold-at:8 --json").out)
    assert analysed["worst_case_score"] == pytest.approx(
        1 - (0.7379515419 + 0.6238225224) / 2, abs=1e-9
    )
    assert analysed["score"] == pytest.approx(1 - (0.6678808542 + 0.5816749737) / 2, abs=1e-9)
    endless = json.loads(cli("analyse odd-even proportional:0.05 --against fixed --json").out)
    assert (endless["unfinished_share"], endless["mean_rounds"]) == (1, None)


@pytest.mark.parametrize(
    "game, typed",
    [
        ("coins", "q"),
        ("pig --flips 4,4", "\nQ"),
        ("odd-even", "q"),
        ("odd-even", "odd\nq"),
        ("bankroll", "q"),
        ("hog --target 9 --opponent random", "quit"),
        ("liars-dice --opponent random", "q"),
        ("word-guess --setter computer", "q\nq\nquit"),
        ("high-card", "q"),
    ],
)
def test_q_leaves_any_game(cli, game, typed):
    ran = cli(f"play {game} --seed 1", typed=f"{typed}\nunread\n")
    assert ran.status == 0 and typed.split()[-1] in ran.out and "unread" not in ran.out


def test_a_mistyped_answer_gets_a_hint(cli):
    assert "Please type R or H. To leave, type q." in cli("play pig --flips 4,4", typed="\nx\n").out


@pytest.mark.parametrize("side", ["odd", "even"])
def test_the_computer_tells_only_of_a_guess_that_it_bet_on(cli, side):
    out = cli("play odd-even --seed 3", typed=f"{side}\n" + "3\n3\n2\n" * 8 + "0\n").out
    told = re.findall(r"computer bet (\d+): .*\n.*\nIt had expected you to bet (\w+)", out)
    assert len(told) > 3
    for bet, expected in told:
        assert (int(bet) + (expected == "odd")) % 2 == (side == "even")

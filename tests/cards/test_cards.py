import json
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from greedy_sim import BadInput, Hand, deal_hand, high_card, load_hand, make_change, save_hand
from support import needs_posix, within_sampling_error


@given(st.integers(0, 10**9), st.integers(0, 10**9))
def test_change_adds_up_and_no_coins_could_be_swapped_for_fewer(cost, tendered):
    due = make_change(f"${Decimal(cost) / 100:,.2f}", Decimal(tendered) / 100)
    cents = 100 * due.dollars + 25 * due.quarters + 10 * due.dimes + 5 * due.nickels + due.pennies
    assert cents - 100 * due.owed == tendered - cost and cents == 100 * due.total
    assert (
        due.quarters < 4 and 2 * due.dimes + due.nickels < 5 and due.nickels < 2 > due.pennies - 3
    )


@pytest.mark.parametrize(
    ("amount", "worth"),
    [
        ("$1", "1"),
        (".5", "0.5"),
        ("1,019.58", "1019.58"),
        ("1,019", "1019"),
        (" 2. ", "2"),
        ("75c", "0.75"),
        (0.29, "0.29"),
    ],
)
def test_amounts_as_people_type_them(amount, worth):
    assert make_change(0, amount).total == Decimal(worth)


@pytest.mark.parametrize(
    ("amount", "message"),
    [
        *((text, "ambiguous") for text in ("1,50", "1.019,58", "1.500", "12,34.5")),
        *((text, "not an amount") for text in ("", ".", "nan", "1e3", "one")),
        ("0.001", "fraction of a cent"),
        ("-1", "negative"),
        ("9" * 5000, "limit"),
    ],
)
def test_bad_amounts(cli, amount, message):
    ran = cli("change 1", amount)
    assert ran.status == 2 and message in ran.err


def test_the_change_command(cli):
    coins = json.loads(cli("change 3.59 $20 --json").out)
    assert [coins[c] for c in ("dollars", "quarters", "dimes", "nickels", "pennies")] == [
        16,
        1,
        1,
        1,
        1,
    ]
    assert cli("change 5 3.25").out == "Customer still owes money: $1.75\n"


def test_the_card_figures():
    rng = np.random.default_rng(0)
    hands = [deal_hand(rng) for _ in range(20_000)]
    totals = [hand.total for hand in hands]
    assert np.mean(totals) == pytest.approx(35, abs=0.2) and np.var(totals) == pytest.approx(
        70, abs=2.5
    )
    assert np.mean([hand.highest for hand in hands]) == pytest.approx(11.30132, abs=0.05)
    assert within_sampling_error(
        sum(len({*high_card(rng)}) == 1 for _ in range(20_000)), 20_000, 1 / 13
    )


def test_a_hand_by_name():
    hand = Hand(["ACE", 10, "jack", "q", "13"])
    assert hand.names == ("Ace", "Ten", "Jack", "Queen", "King")
    assert (hand.lowest, hand.highest, hand.total, hand.average) == (1, 13, 47, 9.4)


@pytest.mark.parametrize(
    "saved",
    [
        "1\r\n10\r\n11\r\n12\r\n13".encode("utf-16"),
        "1\r10\r11\r12\r13".encode("utf-16-le"),
        "\n ace \n\nTEN\nJack\n12\nk\n\n".encode("utf-8-sig"),
        b"1,10,11,12,13,,\n",
        b'"1";"10";"11";"12";"13"',
        b"1,0\n10.0\n11,00\n12\t13",
    ],
)
def test_a_hand_as_people_save_it(saved):
    Path("hand.txt").write_bytes(saved)
    assert load_hand("hand.txt").values == (1, 10, 11, 12, 13)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\n\n14\n", "line 3: '14'"),
        ("1\n2\n3\n4\n", "line 4: .* 4 of the 5"),
        ("1\n" * 6, "line 6"),
        ("1,0,2,3,4,5", "line 1: '0'"),
        ("", "0 of the 5"),
    ],
)
def test_a_wrong_count_or_value_names_the_line(write, text, message):
    with pytest.raises(BadInput, match=message):
        load_hand(write("hand.txt", text))


def test_saving_asks_before_it_overwrites(cli):
    assert cli("hand save hand.txt", typed="1\n0\ntwo\n3\n4\n5\n").status == 0
    for typed, status in ("n\n", 1), ("", 2):
        assert cli("hand save hand.txt k k k k k", typed=typed).status == status
        assert Path("hand.txt").read_text() == "1\n2\n3\n4\n5\n"
    cli("hand save hand.txt k k k k k", typed="y\n")
    assert load_hand("hand.txt").total == 65
    cli("hand save hand.txt 1,1,1,1,ace --force")
    assert cli("hand show hand.txt").out == "Hand: Ace, Ace, Ace, Ace, Ace\n"


def test_a_save_that_fails_loses_nothing(monkeypatch):
    def full_disk(_):
        raise OSError("No space left on device")

    save_hand("hand.txt", [1, 2, 3, 4, 5])
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        save_hand("hand.txt", [9] * 5, force=True)
    assert [path.name for path in Path().iterdir()] == ["hand.txt"] and load_hand(
        "hand.txt"
    ).total == 15


@needs_posix("permission bits")
def test_overwriting_keeps_a_files_permissions():
    save_hand("hand.txt", "ace 2 3 4 5")
    Path("hand.txt").chmod(0o600)
    save_hand("hand.txt", [9] * 5, force=True)
    assert Path("hand.txt").stat().st_mode & 0o777 == 0o600

"""Right answers, worked out elsewhere by plain dynamic programming.

Those for Pig agree with Neller and Presser, "Optimal Play of the Dice Game Pig" (2004).
"""

# game, target, strategy, opponent, wins from the first seat, wins from the second
PAIRINGS = [
    ("coins", 20, "hold-at:8", "hold-at:8", "0.5868987565", "0.4131012435"),
    ("coins", 20, "hold-at:10", "hold-at:8", "0.7007925405", "0.5610497268"),
    ("coins", 20, "never-hold", "hold-at:8", "0.6678808542", "0.5816749737"),
    ("coins", 20, "optimal", "optimal", "0.5574365714", "0.4425634286"),
    ("coins", 50, "hold-at:13", "hold-at:8", "0.6381226326", "0.5623579284"),
    ("coins", 50, "optimal", "optimal", "0.5334256800", "0.4665743200"),
    ("pig", 100, "optimal", "optimal", "0.5305927253", "0.4694072747"),
    ("pig", 100, "hold-at:20", "hold-at:20", "0.5346983262", "0.4653016738"),
    ("pig", 100, "hold-at:25", "hold-at:20", "0.5434824221", "0.4799660842"),
    ("pig", 100, "optimal", "hold-at:20", "0.57150", "0.50834"),
    ("pig", 100, "optimal", "keep-pace", "0.53505", "0.47417"),
]
# game, target, opponent, the best response's wins from each seat
BEST_RESPONSES = [
    ("coins", 20, "hold-at:8", "0.7379515419", "0.6238225224"),
    ("coins", 50, "never-hold", "0.8232530170", "0.8064327637"),
    ("pig", 100, "hold-at:20", "0.5873676212", "0.5223819724"),
]
# Odd's strategy against random, and Odd's wins
AGAINST_RANDOM = [
    ("random", "0.5001198777"),
    ("fixed:1", "0.8417251459"),
    ("fixed:10", "0.4134689162"),
]
# money each, maximum bet, Odd's wins under optimal play
EQUILIBRIA = [(100, 10, "0.5003504"), (20, 2, "0.5895169174"), (30, 3, "0.4964414028")]


def agrees(value, digits):
    """To 1e-9, or to all the digits given."""
    return abs(value - float(digits)) <= max(1e-9, 0.5 * 10 ** -len(digits.partition(".")[2]))


# game, rules, the strategy in each seat, each seat's wins
BY_SEAT = [
    ("coins", {}, ["flips:5", "hold-at:8"], ["0.6004616996", "0.3995383004"]),
    ("coins", {}, ["hold-at:8", "flips:5"], ["0.5655852978", "0.4344147022"]),
    ("coins", {"players": 3}, ["hold-at:8"] * 3, ["0.4423268551", "0.3216425296", "0.2360306154"]),
    (
        "coins",
        {"players": 3},
        ["hold-at:10", "hold-at:8", "hold-at:5"],
        ["0.6554700197", "0.2677696822", "0.0767602981"],
    ),
    ("coins", {"head_start": "0,3"}, ["hold-at:8"] * 2, ["0.4295584792", "0.5704415208"]),
    ("coins", {"head_start": (0, 3)}, ["optimal"] * 2, ["0.4999122442", "0.5000877558"]),
    ("pig", {"head_start": [0, 4]}, ["optimal"] * 2, ["0.5015947430", "0.4984052570"]),
    (
        "two-dice-pig",
        {"target": 40},
        ["hold-at:20", "hold-at:15"],
        ["0.6162968665", "0.3837031335"],
    ),
    ("two-dice-pig", {}, ["optimal"] * 2, ["0.5195588939", "0.4804411061"]),
]
# rules, what both seats play, the first seat's wins
HOG = [
    ({}, "optimal", "0.5343595237"),
    ({}, "always:6", "0.5334958410"),
    ({"pig_out": 0}, "optimal", "0.5306649245"),
    ({"pig_out": 0, "most_dice": 25}, "optimal", "0.5298692189"),
]

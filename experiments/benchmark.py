"""Speed and memory, as ratios to baselines that are measured in the same run.

    python experiments/benchmark.py [SECTION]...

Run it with nothing else running. It exits 1 if a target is missed.
"""

import argparse
import sys

from benchmarks import (
    betting,
    contests,
    entries,
    exact,
    hidden,
    lessons,
    memory,
    own_games,
    races,
    repeated,
    reviews,
    scaling,
    searching,
    simulation,
    tuning,
    words,
)
from benchmarks.measure import Skipped, processor

SECTIONS = {
    "simulation": [
        simulation.against_c,
        simulation.against_open_spiel,
        simulation.move_by_move,
        simulation.more_rules,
    ],
    "odd-even": [simulation.learners, simulation.mind_reader],
    "betting": [betting.playing, betting.solving, betting.flat_memory],
    "repeated": [repeated.built_ins, repeated.functions, repeated.class_of_40],
    "scaling": [scaling.two_jobs, scaling.flat_memory, scaling.start_up],
    "exact": [exact.against_open_spiel, exact.against_simulation, exact.growth, exact.wipes],
    "own-games": [own_games.solving, own_games.exploring, own_games.playing],
    "races": [races.full_size],
    "hidden": [hidden.leduc, hidden.memory, hidden.playing],
    "search": [searching.against_open_spiel, searching.a_few_games],
    "entries": [entries.styles],
    "memory": [memory.a_few_games, memory.plain_classes],
    "tune": [tuning.against_the_full_grid, tuning.against_the_published_rule],
    "words": [words.dictionary],
    "contest": [contests.class_of_200, contests.through_an_adapter, contests.checkpoints],
    "series": [contests.the_next_night],
    "explain": [lessons.explaining],
    "reviews": [reviews.after_a_contest],
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    chosen = parser.parse_args().sections or SECTIONS
    if unknown := set(chosen) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()}; choose from {', '.join(SECTIONS)}")
    print(f"On {processor()}")
    missed = False
    for section in chosen:
        for measure in SECTIONS[section]:
            try:
                for row in measure():
                    print(row, flush=True)
                    missed |= not row.met
            except Skipped as why:
                print(f"skipped: {section}, {measure.__name__.replace('_', ' ')}: {why}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

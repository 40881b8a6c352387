"""Word lists: the built-in one, and the text of a user's."""

import re
from collections.abc import Iterable

from greedy_sim.core.rules import ListFile
from greedy_sim.errors import BadInput
from greedy_sim.games.word_guess.rules import MOST_WORDS, as_word

BUILT_IN = """
    ant bat bee box cat cow cup day dog egg elf fan fig fox gem hat hen ink jam jar key kid leg map
    mud net oak owl pen pig rug sky sun toy van web yak zip
    barn bell bird boat book cake camp card coin corn dice door duck farm fern fish frog game gate
    hill horn jazz king kite lake lamp leaf lion luck milk moon nest park pond quiz rain ring road
    rope sail salt sand ship snow star tent tide tree wave wind wolf yarn
    apple badge beach bread brick brush chair chalk chess clock cloud crane crown dream eagle fable
    field flame fuzzy glass globe grape heart honey horse house jelly knife lemon light maple match
    money mouse night ocean olive onion otter paper peach pearl piano plant queen quilt river robin
    score sheep shell snail spoon stone storm sugar table tiger torch train tulip wagon whale zebra
    anchor autumn badger basket bridge bucket button candle carpet carrot castle chance cherry
    circle copper dragon engine falcon forest garden ginger guitar hammer island jacket jigsaw
    jungle kettle ladder letter lizard marble market meadow mirror needle orange oxygen parrot
    pencil pepper pillow planet pocket puzzle rabbit rhythm ribbon rocket saddle shadow silver
    spider spring summer ticket tunnel turtle valley violin walnut window winter wizard
    balloon biscuit blanket cabbage captain chimney compass cricket crystal diamond dolphin feather
    fortune giraffe harvest jackpot kitchen lantern library lobster mustard octopus orchard penguin
    picture pumpkin pyramid rainbow sparrow station thunder trumpet village volcano weather whistle
    airplane alphabet blizzard calendar champion dinosaur elephant festival flamingo hedgehog
    kangaroo keyboard mountain mushroom necklace notebook sandwich scissors squirrel strategy
    treasure triangle umbrella
    adventure blueberry butterfly chocolate crocodile hurricane orchestra pineapple saxophone
    telescope waterfall xylophone
    basketball dictionary lighthouse strawberry tournament watermelon
""".split()  # noqa: SIM905


def read_words(words: ListFile | Iterable[str]) -> tuple[str, ...]:
    """A word a line, or several between commas, semicolons or tabs. Letter case is ignored."""
    name, lines = (
        (words.name, words.text.split("\n")) if isinstance(words, ListFile) else ("words", words)
    )
    found = []
    for number, line in enumerate(lines, 1):
        line = str(line).strip()
        if line.isascii() and line.isalpha() and line.islower() and len(line) < 20:
            found.append(line)  # Nearly every line of a dictionary, so worth a short cut.
        elif not line.startswith(("#", "sep=")):
            cells = (
                cell.replace("\u200b", "").strip().strip('"') for cell in re.split("[,;\t]", line)
            )
            try:
                found += [as_word(cell) for cell in cells if cell.strip()]
            except BadInput as error:
                raise BadInput(f"{name} line {number}: {error}") from None
        if len(found) > MOST_WORDS:
            raise BadInput(f"{name} has more than the limit of {MOST_WORDS:,} words.")
    if not found:
        raise BadInput(f"{name} has no words; put one on each line.")
    return tuple(found)

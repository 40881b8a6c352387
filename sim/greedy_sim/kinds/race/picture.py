"""A picture of when to bank, by the two scores."""

import numpy as np

from greedy_sim.core.arrays import Ints
from greedy_sim.files.canvas import drawing, new_axes, png, shortened


def picture(scores: Ints, pots: Ints, title: str, turn: str) -> bytes:
    """`pots` is (score, opponent), with 0 where it plays on."""
    with drawing():
        axes = new_axes(title, 6.5, 7.5)
        axes.set_facecolor("#dddddd")
        mesh = axes.pcolormesh(scores, scores, np.ma.masked_equal(pots, 0), shading="nearest")
        where = f", at {shortened(turn)}" if turn else ""
        axes.figure.colorbar(mesh, label=f"the smallest pot to bank{where} (grey: play on)")
        axes.set(xlabel="opponent's score", ylabel="your score")
        return png(axes)

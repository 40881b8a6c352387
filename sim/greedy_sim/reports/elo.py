"""Elo ratings, from a Bradley-Terry fit to the scores of all pairings."""

import numpy as np

from greedy_sim.core.arrays import Floats

CENTRE, _POINTS_A_DECADE = 1500, 400
_DOUBT = 1e-4
"""Each pairing is taken to be drawn this often, so that winning everything has a finite rating."""


def elo(scores: Floats) -> Floats:
    """From (entrant, opponent) shares of the games. Every pairing counts the same."""
    from scipy.optimize import minimize
    from scipy.special import expit, log_expit

    shares = 0.5 + (scores - 0.5) * (1 - _DOUBT)

    def misfit(strengths: Floats) -> tuple[float, Floats]:
        gaps = strengths[:, None] - strengths
        loss = strengths.sum() ** 2 / 2 - (shares * log_expit(gaps)).sum()
        return float(loss), (expit(gaps) - shares).sum(axis=1) + strengths.sum()

    def curvature(strengths: Floats) -> Floats:
        spread = expit(gaps := strengths[:, None] - strengths) * expit(-gaps)
        return np.asarray(np.diag(spread.sum(axis=1)) - spread + 1)

    start = np.zeros(len(scores))
    found = minimize(misfit, start, jac=True, hess=curvature, method="trust-exact", tol=1e-10).x
    return np.asarray(CENTRE + (found - found.mean()) * _POINTS_A_DECADE / np.log(10))

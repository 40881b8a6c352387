"""A purse against the house: roulette, or a biased coin."""

def hold(flips):
    return flips >= 2

import aid


def hold(pot):
    return pot >= aid.LIMIT

"""Two students' entries for the dilemma."""

History = list[tuple[str, str]]


def forgiving(history: History, memory: int = 3) -> str:
    return "D" if sum(theirs == "D" for _, theirs in history[-memory:]) > memory / 2 else "C"


def probing(history: History) -> str:
    if len(history) < 3:
        return "DCC"[len(history)]
    return "D" if history[1][1] == history[2][1] == "C" else history[-1][1]

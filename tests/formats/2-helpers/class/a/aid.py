LIMIT = int(open("n.txt").read())
SPARE = "spare.txt"

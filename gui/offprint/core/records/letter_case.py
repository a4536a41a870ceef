"""What tells a title in sentence case from one in title case."""

_LOWER_IN_TITLES = """
    about above across after against along among around based before behind below between beyond during from into over
    like near onto than that their through toward towards under upon using versus when where with within without your
"""
LOWER_IN_TITLES = frozenset(_LOWER_IN_TITLES.split())  # Title case may leave these in lower case,
SHORTEST_TELLING = 4  # and many words that are shorter than this.
FEWEST_IN_LOWER_CASE = 2  # Sentence case has at least so many other inner words in lower case, and no more capitalised.

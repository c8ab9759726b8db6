"""A made-up three-handed tournament on PokerStars, hand by hand, and its summary."""

HEAD = """PokerStars Hand #{hand}: Tournament #{number}, $9.20+$0.80 USD Hold'em No Limit - \
Level I (10/20) - 2026/03/{day:02} 20:0{minute}:00 UTC
Table '{number} 1' 3-max Seat #1 is the button
"""
FIRST = """Seat 1: Apple (500 in chips)
Seat 2: Birch (500 in chips)
Seat 3: Cedar (500 in chips)
Birch: posts small blind 10
Cedar: posts big blind 20
*** HOLE CARDS ***
Dealt to Apple [Ah Ad]
Apple: raises 480 to 500 and is all-in
Birch: folds
Cedar: calls 480 and is all-in
*** FLOP *** [2c 7d 9s]
*** TURN *** [2c 7d 9s] [Jh]
*** RIVER *** [2c 7d 9s Jh] [3c]
*** SHOW DOWN ***
Apple: shows [Ah Ad]
Cedar: shows [Kh Kd]
Apple collected 1010 from pot
Cedar finished the tournament in 3rd place
*** SUMMARY ***
Total pot 1010 | Rake 0

"""
LAST = """Seat 1: Apple (1010 in chips)
Seat 2: Birch (490 in chips)
Apple: posts small blind 10
Birch: posts big blind 20
*** HOLE CARDS ***
Dealt to Apple [Qh Qd]
Apple: raises 990 to 1010 and is all-in
Birch: calls 470 and is all-in
Uncalled bet (520) returned to Apple
*** FLOP *** [2c 7d 9s]
*** TURN *** [2c 7d 9s] [Jh]
*** RIVER *** [2c 7d 9s Jh] [3c]
*** SHOW DOWN ***
Apple: shows [Qh Qd]
Birch: shows [As Ks]
Apple collected 980 from pot
Birch finished the tournament in 2nd place
Apple wins the tournament and receives $30.00 - congratulations!
*** SUMMARY ***
Total pot 980 | Rake 0

"""
SUMMARY = """PokerStars Tournament #{number}, No Limit Hold'em
Buy-In: $9.20/$0.80 USD
3 players
Total Prize Pool: $30.00 USD
Tournament started 2026/03/{day:02} 20:00:00 UTC
  1: {first} (Peru), $30.00 (100%)
  2: {second} (Chad),
  3: Cedar (Fiji),

You finished in {place} place.
"""


def hands(number=71, *, day=1, only=2, silent=False):
    """``silent`` leaves out the lines on finishes, as most sites do."""
    text = "".join(
        HEAD.format(hand=10 * number + minute, number=number, day=day, minute=minute) + body
        for minute, body in enumerate((FIRST, LAST)[:only], 1)
    )
    return "".join(line for line in text.splitlines(True) if not (silent and "the tournament" in line))


def summary(number=71, *, day=1, won=True):
    first, second = ("Apple", "Birch") if won else ("Birch", "Apple")
    return SUMMARY.format(number=number, day=day, first=first, second=second, place="1st" if won else "2nd")


def give(library, **files):
    """Import texts as files with these names."""
    paths = [library.path.parent / f"{name}.txt" for name in files]
    for path, text in zip(paths, files.values(), strict=True):
        path.write_text(text, encoding="utf-8")
    return library.import_paths(paths)

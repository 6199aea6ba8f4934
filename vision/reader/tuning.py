"""The reader's tuned constants. `python -m benchmarks.tuning` moves each one, and shows what that costs.

Lengths are in index lengths unless they say pixels. Weights, costs and rewards are natural log-odds.
"""

# Find

FIRST_LOOK_SIDE = 960
"""The long side, in pixels, at which a whole hand's indices suit the finder."""
FIRST_COUNTED_LOOK_SIDE = 704
"""A cheaper first look will do where a known count shows whether anything was missed."""
FIRST_TABLE_LOOK_SIDE = 2000
CLEAR_IN_A_HAND = 8
OTHER_LOOKS = (400, 2), (176, 2), (1760, 1)
"""Long sides for a few cards, one card and a distant hand, and how many clear indices end the search."""
LARGEST_LOOK_SIDE = 2400
LEAST_FINDER_SCORE = 0.06
SAME_CANDIDATE_DISTANCE = 0.27
PAPER_BRIGHTNESS = 170
"""The finder's view is brightened until the palest thing nearby has this level."""
MOST_BRIGHTENING = 5.0
BEST_INDEX_PIXELS = 26
SMALLEST_INDEX_PIXELS = 18
LARGEST_INDEX_PIXELS = 40
"""Indices outside this range in every view so far call for another look."""
SMALLEST_PIXELS_IN_WHOLE_HAND = 13
"""The same, once a whole hand has been found beyond doubt."""
JOKER_HINT_SCORE = 0.3
"""The finder's score for a joker's corner at which even such a hand is searched for jokers."""
INDEX_SIZE_RANGE = 1.7
"""How many times larger or smaller than the photo's usual index another may be, without being doubted."""
JOKER_SIZE_RANGE = 2.1
JOKER_WORD = 1.3
"""The usual length of a joker's word."""
ODD_SIZE_COST = 15.0
"""For each unit of log size beyond that range."""

# Read

LEAST_REAL = 0.08
"""A candidate less likely than this to be an index is dropped."""
FIRMEST_READING = 6.0
"""The most that the reader's word counts for against the finder's."""
NEUTRAL_FINDER_SCORE = 0.3
FINDER_WEIGHT = 1.5
JOKER_COST = 2.5
"""Print and ornament pass for a joker far more often than for a rank above a suit."""
SETTLED = 0.98
"""An index this sure of being real, of its name and of its side needs no further reading."""
STRAIGHT_ENOUGH = 0.08
"""A settled index is cut again only if its ends turn out to be further than this from the crop's."""
SAME_INK_DISTANCE = 0.17
MIRROR_SUSPICION = 0.7
"""Where the finder's good candidates fall this far short of clear, on average, they are also read flipped."""
MIRROR_MARGIN = 5.0
"""How much better they must then read, all together."""
MOST_FLIPPED = 24

# Second looks

NEARER_AND_FURTHER = 0.8, 1.23
FAR_INDEX = 0.0075
"""On a table, an index shorter than this share of the photo is too small for a look at the whole of it."""
CLOSE_INDEX_PIXELS = 28
CLOSE_LOOK_MARGIN = 6
MOST_CLOSE_LOOKS = 6

# Jokers' faces: lengths here are in card lengths

MOST_FACES = 64
"""How many of the finder's candidates are tried as a joker's corner."""
STEPS_TO_NEXT_CARD = (-0.35, 0), (0.35, 0), (0, 0.3)
"""In a row or a column, in card widths and lengths."""
LEAST_FACE_ODDS = -2.0
FIRST_READING_SLACK = 2.0
JOKER_FACE_COST = 0.5
LONE_FACE_COST = 3.5
"""Training shows more jokers for each decoy than a table does, least of all away from the other cards."""
MISSING_CARD_SUPPORT = 1.0
"""What a face gains where the hand is a card short without it."""
FACE_SIZE_RANGE = 1.12
"""How many times longer or shorter than the nearest card it may be, before ODD_SIZE_COST applies."""
NEIGHBOUR_DISTANCE = 1.0
SAME_CORNER_DISTANCE = 0.11
INDEX_REACH = 0.18
"""A joker whose corner is less far above or below a card's index would overlap it."""
BLANK_CORNER_DISTANCE = 0.2
"""A known card's blank corners are only guessed, so they explain candidates from further off."""
SAME_FACE_DISTANCE = 0.16
"""Between the middles of one joker, seen from its two ends."""
SAME_WAY, PARALLEL = 0.5, 0.85
"""The angle between two edges that count as one, and the cosine between a face and its own mark."""
JOKER_CORNER_REACH = 0.17
JOKER_MARK_READ = 0.5
"""A joker is always doubtful, unless a word or a star on it is this likely to be real."""

# Assemble

INDEX_MARGINS = 0.36, 0.72
"""From the middle of an index to the card's side, and to its end."""
SPAN_SPREAD = 0.12
SIDEWAYS_SPREAD = 0.09
TURN_SPREAD = 0.09
SIZE_SPREAD = 0.17
"""How far two indices of one card stray from where each puts the other: in cards, cards, radians and log size."""
DEGREES_OF_FREEDOM = 5.0
"""Of the Student's t that those errors follow: a bent card or a steep view throws all four out together."""
SPAN_CORRELATION = 0.4
"""Between the errors in a card's width and length: a jumbo index misleads about both alike."""
JOIN_REWARD = 10.0
"""How much likelier two indices of one name, perfectly placed, are to be one card than two."""
WEAKEST_JOIN = -4.0
TWO_FACES_COST = 2.0
"""Two whole faces are two jokers, unless the count says that one was seen from both ends. Doubled for sure ones."""
FURTHER_JOIN_WEIGHT = 0.12
"""The joins beyond those that link a card's corners mostly repeat the same errors."""
NAME_WEIGHT = 1.3
MISREAD_RATE = 1e-4
SUIT_MISREAD_RATE = 0.04
"""Of two sure indices of one card differing at all, and only as the two suits of one colour do."""
WRONG_SIDE_RATE = 0.002
SIDE_WEIGHT = 1.8
CLARITY_EXPONENT = 2.0
"""An index that the reader half believes in is more often print or pattern than its own odds say."""
LEAST_OFFERED = 0.01
"""A card less likely than this to exist is not even offered."""
LEAST_FILLER = 0.1
"""One less likely than this is not counted, whatever count is expected."""
FIRM_GUESS = 0.75
"""A joker known only by its face, and less likely than this, may be a back: the hand is still warned of as short."""
COUNT_WEIGHT = 4.0
"""How much likelihood may be given up, for each card, to reach the expected count."""
USUAL_SIZE_WEIGHT = 2.0
"""The same, to reach a size that is only usual."""
COUNT_SUPPORT = 2.0
"""What a count that comes out right unaided says for how the indices were shared among cards."""
MOST_STEERED = 3
"""By how many cards a count may change the reading."""
NEIGHBOURS = 7
"""Enough nearby indices to outvote the little cards in a joker's own picture."""
JOKER_PICTURE_MARGIN = 0.12
"""The share of the way between a joker's corner marks, at each end, that is not its picture."""
LITTLE_CARD_SIZE = 0.85
LITTLE_CARD_TURN = 0.5
"""An index in that picture is taken for print if it is this much smaller than others, or this many radians askew."""

# Witness: colours here are shares of the paper's

PLAIN_COLOUR, PICTURE_COLOUR = 0.02, 0.05
"""Pips have less print in a second ink than the one, and a court's picture has more than the other."""
DISPUTED, OVERRULED = 0.2, 0.7
"""The belief that goes to the card's face where it disagrees; and where other cards bear the face out."""
BARE_PAPER, SHADED_PAPER = 0.8, 0.5
MOST_INK_IN_PIPS = 0.7
BACK_SYMMETRY = 0.06

# Name

SURE = 0.95
"""A card with less confidence is doubtful."""
PLAUSIBLE_RUNNER_UP = 0.02
FOREIGN_KINSHIP = 4.0
"""What a rank gains in its odds of being a foreign letter, once one has been seen in its photo."""
COLOURLESS_MISREAD_RATE = 0.2
"""Of a red suit read as a black one, in a photo without colour."""

# Warn

SHORTEST_INDEX_PIXELS = 20
LEAST_SHARPNESS = 0.24
MOST_OVERHANG = 0.6
"""How far an outline may pass the frame before it is believed: hidden corners are guesses."""
LEAST_COLOUR = 6.0
"""In levels of 255: a photo none of whose colours strays further than this from one tint is colourless."""

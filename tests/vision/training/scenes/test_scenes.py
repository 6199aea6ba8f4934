import numpy as np

from vision.reader import face_crops
from vision.training.scenes.assets import Assets
from vision.training.scenes.camera import move
from vision.training.scenes.composition import FACES, Laid, cards_shown, compose, deck_tile, training_tile
from vision.training.scenes.jokers import Joker
from vision.training.scenes.printing import BACK, Deck
from vision.training.scenes.rng import Rng


def laid_out(*cards, four_indices=False):
    rng = Rng("scene")
    deck = Deck(rng, Assets())
    deck.four_indices, deck.corner_radius = four_indices, 0.05
    scene = np.zeros((400, 500, 3), np.uint8)
    return scene, compose(rng, scene, [Laid(deck, card, move(x, 50, zoom=300)) for card, x in cards])


def test_a_seed_decides_the_scene():
    first, again, other = (training_tile(Rng(seed), Assets())[0] for seed in "aab")
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_labels_lie_on_the_ink_and_point_to_the_other_corners():
    scene, labels = laid_out(("2S", 50), four_indices=True)
    assert labels["right"].tolist() == [False, True, False, True]
    centres = (labels["top"] + labels["bottom"]) / 2
    assert np.allclose(centres[0] + labels["across"][0], centres[1], atol=0.1)
    assert np.allclose(centres[0] + labels["along"][0], centres[3], atol=0.1)
    for x, y in (labels["bottom"] * 0.8 + labels["top"] * 0.2).round().astype(int):
        assert scene[y, x].max() < 100


def test_covered_indices_and_backs_are_not_shown():
    _, labels = laid_out(("2S", 50), ("KH", 130), (BACK, 210))
    assert cards_shown(labels)[0] == ["2S", "KH"]


def test_foreign_letters_are_drawn_for_training_but_not_for_teaching():
    def foreign(tiles):
        return sum(int((labels["card"] > FACES.index(BACK)).sum()) for _, labels in tiles)

    rngs = [Rng(str(seed)) for seed in range(8)]
    assert foreign(training_tile(rng, Assets()) for rng in rngs) > 0
    assert foreign(deck_tile(rng, Deck(rng, Assets()), Assets()) for rng in rngs) == 0


def test_a_joker_without_an_index_is_labelled_where_one_would_be():
    rng = Rng("scene")
    deck = Deck(rng, Assets())
    deck.joker = Joker(rng, Assets(), deck.width, deck.index_box("AS"), "nothing")
    labels = compose(rng, np.zeros((400, 500, 3), np.uint8), [Laid(deck, "MAN", move(50, 50, zoom=300))])
    assert (cards_shown(labels), labels["printed"].tolist()) == ((["MAN"], []), [False, False])
    edges = face_crops.edges_at(np.stack([labels["top"], labels["bottom"]], 1), np.array([300, 300]))
    assert np.allclose(edges, labels["corners"][:, ::2], atol=0.1)
    assert np.allclose(edges[0], [(50, 50), (50, 350)], atol=0.1)


def test_invented_jokers_and_backs_vary():
    decks = [Deck(Rng(str(seed)), Assets()) for seed in range(120)]
    assert len({deck.joker.mark for deck in decks}) == 9
    levels = [np.median(deck.face("MAN", 60)) for deck in decks]
    assert min(levels) < 50 < 250 < max(levels)
    assert len({deck.face(BACK, 20).tobytes() for deck in decks[:20]}) == 20


def test_corners_are_rounded():
    scene, _ = laid_out(("2S", 50))
    assert scene[51, 51].max() < 20 < scene[200, 56].min()

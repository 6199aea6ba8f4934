import numpy as np

from vision.names import CARDS
from vision.training.assets import Assets
from vision.training.camera import move
from vision.training.chance import Chance
from vision.training.decks import BACK, Deck
from vision.training.scenes import Laid, compose, deck_tile, legible, training_tile


def laid_out(*cards, four_indices=False):
    chance = Chance("scene")
    deck = Deck(chance, Assets())
    deck.four_indices, deck.corner_radius = four_indices, 0.05
    scene = np.zeros((400, 500, 3), np.uint8)
    return scene, compose(chance, scene, [Laid(deck, card, move(x, 50, zoom=300)) for card, x in cards])


def test_a_seed_decides_the_scene():
    first, again, other = (training_tile(Chance(seed), Assets())[0] for seed in "aab")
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


def test_covered_indices_and_backs_have_no_label():
    _, labels = laid_out(("2S", 50), ("KH", 130), (BACK, 210))
    assert [CARDS[card] for card in labels["card"][legible(labels)]] == ["2S", "KH"]


def test_foreign_letters_are_drawn_for_training_but_not_for_teaching():
    def foreign(tiles):
        return sum(int((labels["card"] >= len(CARDS)).sum()) for _, labels in tiles)

    chances = [Chance(str(seed)) for seed in range(8)]
    assert foreign(training_tile(chance, Assets()) for chance in chances) > 0
    assert foreign(deck_tile(chance, Deck(chance, Assets()), Assets()) for chance in chances) == 0


def test_corners_are_rounded():
    scene, _ = laid_out(("2S", 50))
    assert scene[51, 51].max() < 20 < scene[200, 56].min()

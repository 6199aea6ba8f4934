"""Lays printed cards on a cloth, and notes where each index ended up and how much of it shows."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats, Pixels
from vision.classes import CARDS, JOKER, SUITS
from vision.training.scenes import camera, cloths, layouts
from vision.training.scenes.assets import Assets
from vision.training.scenes.camera import move, project
from vision.training.scenes.glyphs import FOREIGN_RANKS
from vision.training.scenes.printing import BACK, Deck
from vision.training.scenes.rng import Rng

TILE = 512
FACES = (*CARDS, BACK, *(letter + suit for letter in dict.fromkeys(FOREIGN_RANKS) for suit in SUITS))
_FOREIGN_SHARE = 0.1
_SHORTEST_CARD = 95
_DEALT = (*CARDS, *("Q" + suit for suit in SUITS))
"""Queens twice as often, since they take the most shapes."""
LABEL = np.dtype(
    [
        ("owner", "u2"),  # shared by the indices of one physical card
        ("card", "u2"),  # its place in FACES
        ("printed", "?"),  # false on a back, and on a joker with no index: the label is where one would be
        ("right", "?"),  # in the card's top right corner, seen with the index upright
        ("top", "f4", 2),
        ("bottom", "f4", 2),
        ("across", "f4", 2),  # from the card's left index to its right one, whether or not both are printed
        ("along", "f4", 2),  # to the index at the far end of the same long edge
        ("corners", "f4", (3, 2)),  # the card's top left, top right and bottom left, seen with the index upright
        ("rank_seen", "f4"),
        ("suit_seen", "f4"),
    ]
)


def legible(labels: Floats) -> Floats:
    return np.asarray((labels["rank_seen"] >= 0.65) & (labels["suit_seen"] >= 0.5))


def cards_shown(labels: Floats) -> tuple[list[str], list[str]]:
    """The physical cards with a legible index, and those with only half-covered ones."""
    labels = labels[labels["card"] != FACES.index(BACK)]
    names = {int(label["owner"]): FACES[label["card"]] for label in labels}
    clear = set(labels["owner"][legible(labels)].tolist())
    return [names[owner] for owner in names if owner in clear], [names[owner] for owner in names if owner not in clear]


@dataclass(frozen=True)
class Laid:
    deck: Deck
    card: str
    place: Floats
    """From card heights to the scene's pixels."""

    @property
    def outline(self) -> Floats:
        return project(self.place, np.array([(0, 0), (self.deck.width, 0), (self.deck.width, 1), (0, 1)]))


def _worn(rng: Rng, face: Pixels) -> Pixels:
    """Ink rubbed off in specks, and smudges of dirt."""
    size = face.shape[1], face.shape[0]
    rubbed = cv2.threshold(cloths.blotches(rng, (70, 100), size) - 0.7, 0, 0, cv2.THRESH_TOZERO)[1] * 70
    dirt = cv2.threshold(cloths.blotches(rng, (12, 16), size) - 1, 0, 0, cv2.THRESH_TOZERO)[1] * 40
    face = cv2.add(face, cv2.merge([rubbed] * 3), dtype=cv2.CV_8U)
    return cv2.subtract(face, cv2.merge([dirt] * 3), dtype=cv2.CV_8U)


def _cut_card(rng: Rng, laid: Laid, height: int) -> Pixels:
    """The face on its paper, with a rim and rounded corners, premultiplied by a fourth channel."""
    face = laid.deck.face(laid.card, height)
    width, radius = face.shape[1], max(round(laid.deck.corner_radius * height), 1)
    if rng.odds(0.12):
        face = _worn(rng, face)
    tint = np.array(laid.deck.paper) * rng.uniform(0.92, 1) * rng.arrays.normal(1, 0.03, (2, 2, 1))
    face = cv2.multiply(face, cv2.resize(np.clip(tint, 0, 255).astype(np.uint8), (width, height)), scale=1 / 255)
    centres = [(width - 1 - radius, height - 1 - radius), (radius, height - 1 - radius), (radius, radius)]
    centres.append((width - 1 - radius, radius))
    arcs = [cv2.ellipse2Poly(c, (radius, radius), 0, i * 90, i * 90 + 90, 15) for i, c in enumerate(centres)]
    rim, alpha = np.concatenate(arcs), np.zeros((height, width), np.uint8)
    cv2.fillConvexPoly(alpha, rim, (255,), cv2.LINE_AA)
    rim_colour = (round(255 - rng.log_uniform(25, 190)),) * 3
    cv2.polylines(face, [rim], True, rim_colour, 1 if rng.odds(0.85) else 3, cv2.LINE_AA)
    return cv2.cvtColor(cv2.merge([face, alpha]), cv2.COLOR_RGBA2mRGBA)


def _lay(rng: Rng, scene: Pixels, owners: Pixels, laid: Laid, number: int, shadow: float) -> None:
    outline = laid.outline
    left, top = np.maximum(outline.min(0).astype(int) - 6, 0)
    right, bottom = np.maximum(outline.max(0).astype(int) + 7, 0)
    patch = scene[top:bottom, left:right]
    if not patch.size:
        return
    # Few distinct sizes, so that a deck's stamps are reused.
    height = round(1.25 ** np.ceil(np.log(np.linalg.norm(outline[3] - outline[0]) * 1.05) / np.log(1.25)))
    to_patch = move(-left, -top) @ laid.place @ move(0.5 / height, 0.5 / height, zoom=1 / height)
    warped = cv2.warpPerspective(_cut_card(rng, laid, height), to_patch, (patch.shape[1], patch.shape[0]))
    alpha = cv2.extractChannel(warped, 3)
    shade = cv2.blur(alpha, (7, 7), anchor=(rng.randint(1, 5), rng.randint(1, 5)))
    kept = cv2.multiply(cv2.convertScaleAbs(shade, alpha=-shadow, beta=255), 255 - alpha, scale=1 / 255)
    under = cv2.multiply(patch, cv2.merge([kept] * 3), scale=1 / 255)
    patch[:] = cv2.add(under, cv2.cvtColor(warped, cv2.COLOR_RGBA2RGB))
    owners[top:bottom, left:right][alpha > 127] = number


def _hold(rng: Rng, scene: Pixels, owners: Pixels, laid: Laid, fingers: int) -> None:
    """A thumb, or fingers side by side, reaching onto the card from any side."""
    skin = np.array([1, rng.uniform(0.66, 0.84), rng.uniform(0.5, 0.72)]) * rng.uniform(110, 245)
    hand = laid.place @ move(rng.uniform(0, laid.deck.width), rng.uniform(0.1, 0.95), rng.uniform(0, 2 * np.pi))
    width = rng.uniform(0.17, 0.28)
    pixels = width * np.linalg.norm(laid.outline[3] - laid.outline[0])
    painted, mask = scene.copy(), np.zeros(owners.shape, np.uint8)
    for x in np.arange(fingers) * width * 1.05:
        y = rng.uniform(0, 0.2)
        tip, nail, root = project(hand, np.array([(x, y), (x, y + 0.07), (x * 0.9, 1.2)])).astype(int).tolist()
        cv2.line(mask, tip, root, (255,), max(round(pixels * 0.95), 1))
        for across in np.linspace(1, 0.2, 6):  # darker towards its sides
            cv2.line(painted, tip, root, (skin * (1 - 0.4 * across**3)).tolist(), max(round(pixels * across), 1))
        polish = rng.choice([skin * 0.6 + (95, 80, 80)] * 4 + [np.array([170, 25, 40])])
        cv2.line(painted, tip, nail, polish.tolist(), max(round(pixels * 0.55), 1))
    shade = cv2.convertScaleAbs(cv2.blur(mask, (15, 15)), alpha=-rng.uniform(0.1, 0.6), beta=255)
    cv2.multiply(scene, cv2.merge([shade] * 3), scene, scale=1 / 255)
    cv2.copyTo(cv2.blur(painted, (3, 3)), mask, scene)
    owners[mask > 0] = 0


def _share_seen(owners: Pixels, number: int, points: Floats) -> float:
    shown = cv2.remap(owners, points[None].astype(np.float32), None, cv2.INTER_NEAREST)
    return np.count_nonzero(shown == number) / len(points)


_GRID = np.stack(np.meshgrid(np.linspace(-0.9, 0.9, 6), np.linspace(0.05, 0.95, 5)), -1).reshape(-1, 2)


def _labels(owners: Pixels, laid: Laid, number: int) -> list[tuple[object, ...]]:
    box, width, labels = laid.deck.index_box(laid.card), laid.deck.width, []
    middle = (box.top + box.bottom) / 2
    for place in (laid.place, laid.place @ move(width, 1, np.pi)):
        corners = project(place, np.array([(0, 0), (width, 0), (0, 1)]))
        for right in (False, True)[: 1 + laid.deck.has_right_indices(laid.card)]:
            x = width - box.x if right else box.x
            seen = [
                _share_seen(owners, number, project(place, _GRID * (box.half_width, end - start) + (x, start)))
                for start, end in ((box.top, box.split), (box.split, box.bottom))
            ]
            marks = [(x, box.top), (x, box.bottom), (box.x, middle), (width - box.x, middle), (x, middle)]
            top, bottom, left_index, right_index, here, far = project(place, np.array([*marks, (x, 1 - middle)]))
            if any(seen):
                shape = top, bottom, right_index - left_index, far - here, corners
                labels.append((number, FACES.index(laid.card), laid.deck.has_index(laid.card), right, *shape, *seen))
    return labels


def compose(rng: Rng, scene: Pixels, cards: Sequence[Laid], hands: int = 0) -> Floats:
    """Lay the cards on `scene`, in place, and return a LABEL for each index that shows at all."""
    owners, shadow = np.zeros(scene.shape[:2], np.uint16), rng.log_uniform(0.06, 0.6)
    for number, laid in enumerate(cards, 1):
        _lay(rng, scene, owners, laid, number, shadow)
    for laid in rng.sample(cards, min(hands, len(cards))):
        _hold(rng, scene, owners, laid, rng.choice([1, 1, 1, 4]))
    return np.array([label for n, laid in enumerate(cards, 1) for label in _labels(owners, laid, n)], LABEL)


def _in_tile(laid: Laid) -> bool:
    offsets = laid.outline - TILE / 2
    return bool(
        np.abs(offsets).max() < TILE * 2 and np.abs(offsets.mean(0)).max() < TILE / 2 + np.ptp(offsets, 0).max() / 4
    )


def training_tile(rng: Rng, assets: Assets) -> tuple[Pixels, Floats]:
    """A crowded patch of table with a deck of its own."""
    return deck_tile(rng, Deck(rng, assets), assets, _FOREIGN_SHARE)


def deck_tile(rng: Rng, deck: Deck, assets: Assets, foreign_share: float = 0) -> tuple[Pixels, Floats]:
    """Teaching leaves foreign letters out, since they may be the very ones that it is giving a meaning to."""
    index_pixels = rng.log_uniform(*rng.choices([(22, 29), (29, 56), (56, 84)], [25, 62, 13])[0])
    index_pixels = max(index_pixels, deck.index_height * _SHORTEST_CARD)
    zoom = index_pixels / deck.index_height
    reach = TILE * 0.7 / zoom
    distance = rng.uniform(2.2, 5) * max(reach, 1.5)
    view = move(TILE / 2, TILE / 2, zoom=zoom) @ camera.tilted_view(rng, 60, distance)
    cards, card, back_share = [], JOKER, rng.choice([0.02, 0.04, 0.3])
    for place in layouts.crowded_table(rng, deck, reach) if rng.odds(0.97) else []:
        if not rng.odds(0.12):
            kinds = [rng.choice(_DEALT), JOKER, BACK, rng.choice(FOREIGN_RANKS) + rng.choice(SUITS)]
            card = rng.choices(kinds, [0.94, deck.joker_share, back_share, foreign_share])[0]
        cards.append(Laid(deck, card, view @ place))
    scene = cloths.cloth(rng, assets, (TILE, TILE))
    labels = compose(rng, scene, [laid for laid in cards if _in_tile(laid)], hands=rng.choice([0, 0, 0, 0, 0, 1, 2]))
    return camera.photograph(rng, scene, index_pixels), labels

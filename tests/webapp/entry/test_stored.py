import json

from scoring import parse_card
from webapp.entry.hand import PhotoPoint, hand_from_dict, hand_to_json

CORNER = "[[0.1,0.1],[0.2,0.1],[0.2,0.2],[0.1,0.2]]"
RELEASED = (
    '{"source":"photo","cards":[{"id":1,"card":"10H","doubtful":true,"sighting":{"photo_id":4,"card":"10H",'
    f'"confidence":0.6,"runners_up":["10D"],"outline":{CORNER},"corner":{CORNER}}},"checked":false}}],"possible":[],'
    '"photos":[{"id":4,"width":900,"height":600,"warnings":{"blurred":{}}}],"shown":{"9S":true},'
    '"laid_marriages":null,"asked":["7H"],"maal":null,"confirmed":true}'
)


def test_a_hand_of_the_first_release_holds_cards_and_is_stored_again_unchanged():
    hand = hand_from_dict(json.loads(RELEASED))
    assert hand.faces == [parse_card("10H")]
    assert hand.cards[0].sighting.runners_up == (parse_card("10D"),)
    assert (hand.shown, hand.asked) == ({parse_card("9S"): True}, (parse_card("7H"),))
    assert hand_to_json(hand) == RELEASED


def test_the_place_of_an_added_card_is_kept():
    hand = hand_from_dict(json.loads(RELEASED)).with_added(parse_card("MAN"), place=PhotoPoint(4, 0.5, 0.25))
    assert hand_from_dict(json.loads(hand_to_json(hand))) == hand

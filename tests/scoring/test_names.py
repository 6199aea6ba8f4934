import pytest

from scoring import name_key, names_are_near, split_names


@pytest.mark.parametrize(
    "spellings",
    [
        ("म\u094bहन", "म\u093e\u0947हन", "म\u0947\u093eहन"),
        ("ग\u094cरी", "ग\u093e\u0948री"),
        ("\u0906शा", "\u0905\u093eशा"),
        ("\u0913म", "\u0905\u094bम", "\u0906\u0947म", "\u0905\u093e\u0947म"),
        ("\u0910श्वर्या", "\u090f\u0947श्वर्या"),
        ("रा\u0908", "रार्\u0907"),
        ("सूर\u094d\u200dय", "सू\u0931\u094dय", "सूर\u093c\u094dय"),
        ("क\u0941\u0901वर", "क\u0901\u0941वर", "क\u0941\u0941\u0901वर"),
        ("ग\u094b\u0902", "ग\u0902\u093e\u0947"),
        ("गणेश", "गण\u094d\u200d\u093eेश"),
        ("D'Souza", "D’Souza", "d´souza", "Dʼsouza"),
        ("Ram Bahadur", " RAM\u00a0 bahadur\u200b"),
        ("Ren\u00e9e", "Rene\u0301e"),
    ],
)
def test_names_that_look_the_same_have_one_key(spellings):
    assert len(set(spellings)) == len(spellings)
    assert len(set(map(name_key, spellings))) == 1


def test_names_that_look_different_keep_their_own_keys():
    names = "मोहन माहन मेहन मौहन आशा अशा ओम आम सीता सिता कमल कमला राई राइ Bikas Bikash Rene René".split()
    assert len(set(map(name_key, names))) == len(names)


@pytest.mark.parametrize(
    "text",
    [
        "Asha, Ram Bahadur, दिपा",
        "Asha,Ram  Bahadur, and दिपा,",
        "Asha\r\nRam Bahadur\r\n\r\nदिपा\r\n",
        "Asha\tRam Bahadur\tदिपा",
        "1. Asha 2. Ram Bahadur ३) दिपा",
        "- Asha\n- Ram Bahadur\n• दिपा",
        "Asha; Ram Bahadur र दिपा।",
    ],
)
def test_a_pasted_list_is_split(text):
    assert split_names(text) == ["Asha", "Ram Bahadur", "दिपा"]


@pytest.mark.parametrize("name", ["Anand Chandra", "Ram K.C.", "Mary-Ann", "Ram 2", "हरि रमण"])
def test_one_name_stays_whole(name):
    assert split_names(name) == [name]


NEAR = (
    "Bikas/Bikash,Vikash/Bikas,Deepa/Dipa,Pooja/Puja,Aasha/asha,Laxmi/Lakshmi,Bikash/Bikahs,Chandra/Chadra,"
    "Sita/Sita Didi,Ram Bahadur/Rambahadur,बिकास/विकाश,सीता/सिता,Bikash/विकास,Krishna/कृष्ण,Asha/आशा,Om/om"
)
APART = (
    "Sita/Gita,Sita/Rita,सीता/गीता,Kamal/Kamala,कमल/कमला,Sarita/Sabita,Amit/Amrit,Ram/Ramesh,Ramesh/Rajesh,Mina/Mira,"
    "Ram Thapa/Ram Shrestha,Player 1/Player 2,Player 1/Player 11,Bikash/Prakash,Asha/Usha,Asha/"
)


@pytest.mark.parametrize("pair", [*NEAR.split(","), *APART.split(",")])
def test_only_names_that_may_be_one_persons_are_near(pair):
    one, other = pair.split("/")
    assert names_are_near(one, other) == names_are_near(other, one) == (pair in NEAR.split(","))

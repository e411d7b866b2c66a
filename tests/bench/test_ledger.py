from bench.ledger import Ledger


def test_a_message_counts_once_every_member_has_it():
    ledger = Ledger()
    text = ledger.text_for(frozenset({"a", "b"})).encode()
    ledger.receiver("a")(text)
    assert (ledger.completed, ledger.missing()) == (0, 1)
    ledger.receiver("b")(text)
    assert (ledger.completed, ledger.missing(), ledger.duplicated) == (1, 0, 0)


def test_second_copies_and_copies_to_outsiders_are_faults():
    ledger = Ledger()
    text = ledger.text_for(frozenset({"a", "b"})).encode()
    ledger.receiver("a")(text + text)
    ledger.receiver("outsider")(text)
    assert (ledger.duplicated, ledger.missing()) == (2, 1)

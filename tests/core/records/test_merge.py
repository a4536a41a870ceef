from offprint.core.records.merge import Correction, correct, merge
from offprint.core.records.model import Origin, Publication, Signature
from tests.samples import names

KEY = "conf/x/ZornM21"


def test_an_author_whom_a_corrected_order_lacks_goes_last():
    record = Publication(KEY, authors=tuple(map(Signature, ["Al Abel", "Bo Moss 0002", "Cy Zorn"])))
    assert names(correct(record, Correction(order=("Cy Zorn", "Bo Moss")))) == ["Cy Zorn", "Bo Moss 0002", "Al Abel"]


def test_a_name_without_its_number_gets_none_where_two_namesakes_signed():
    stated = Publication(KEY, Origin.BIBTEX, authors=(Signature("Bo Moss", loose=True),) * 2)
    page = Publication(KEY, Origin.D2R, authors=(Signature("Bo Moss 0001"), Signature("Bo Moss 0002")), order="guessed")
    assert names(merge([stated, page])) == ["Bo Moss", "Bo Moss"]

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


def test_the_markup_of_a_title_that_lost_is_not_kept():
    older = Publication(KEY, title="On k-Trees", markup="On <i>k</i>-Trees", modified="2020-01-01")
    newer = Publication(KEY, title="On Partial k-Trees", modified="2024-01-01")
    assert (merge([older, newer]).title, merge([older, newer]).markup) == ("On Partial k-Trees", "")


def test_of_two_corrections_the_upper_has_the_last_word():
    upper = Correction({"year": "2021"}, ("Bo Moss", "Al Abel"), {"Al van Abel": "van Abel"})
    lower = Correction({"year": "2020", "pages": "1-9"}, ("Al Abel", "Bo Moss"), {"Al van Abel": "Abel"})
    assert upper.over(lower) == Correction({"year": "2021", "pages": "1-9"}, upper.order, upper.families)

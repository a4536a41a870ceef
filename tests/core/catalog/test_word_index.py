from offprint.core.catalog.index import word_index
from offprint.core.catalog.indexing.texts import TextCollector, Texts


def indexed(*texts):
    collector = TextCollector()
    collector.add(Texts.of([text.encode() for text in texts]))
    return collector.index()


def with_phrase(index, phrase):
    return sorted(index.with_phrase([index.span(word, whole=True) for word in phrase.encode().split()]).tolist())


def test_a_phrase_is_found_in_every_step_of_a_scan_and_across_steps(monkeypatch):
    monkeypatch.setattr(word_index, "_PHRASE_STEP", 4)
    index = indexed("a b c", "red fox", "fox red", "a b red fox", "red fox a")
    assert with_phrase(index, "red fox") == [1, 3, 4]


def test_a_phrase_does_not_run_from_one_text_into_the_next():
    assert with_phrase(indexed("a red", "fox a"), "red fox") == []


def test_common_spans_are_those_of_common_prefixes_and_common_whole_words():
    index = indexed(*["on"] * 3, "one", *["01"] * 3, *["1"] * 3, "rare")
    common = index.common_spans(index.postings.offsets, 2)
    assert sorted(common) == sorted([index.span(b"0"), index.span(b"1"), index.span(b"o"), index.span(b"on", True)])

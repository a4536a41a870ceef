from offprint.core.formats.rdf.answers import from_json


def test_half_a_surrogate_pair_in_an_answer_becomes_a_question_mark():
    bindings = [{"a\ud800": {"type": "literal", "value": "x\udc00"}}]
    answer = from_json({"head": {"vars": ["a\ud800"]}, "results": {"bindings": bindings}})
    assert (answer.columns, answer.rows) == (["a?"], [('"x?"',)])

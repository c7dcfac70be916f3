"""The series that `trend` measures for a pattern."""

import vocabcast as vc


def test_p_star_is_share_of_all_hapaxes_that_match():
    records = [{"year": 1, "text": f"the the {letter}ness {letter}x {letter}y {letter}z"} for letter in "abcdef"]
    assert vc.trend(records, time="year", period=1, measure="P*", match="ness$").periods[0].value == 0.25

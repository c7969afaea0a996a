import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from forensic_gui.dsp import spans
from forensic_gui.dsp.outline import Outline

stretches = st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)).map(sorted), max_size=6)


def array(listed):
    return np.array(listed, np.int64).reshape(-1, 2)


def points(listed):
    return {n for start, end in listed for n in range(start, end)}


@given(stretches, stretches)
def test_span_arithmetic_is_set_arithmetic(first, second):
    left = spans.subtract(array(first), array(second))
    assert points(left) == points(first) - points(second)
    assert np.all(np.diff(left.ravel()) > 0)
    assert points(spans.intersect(array(first), array(second))) == points(first) & points(second)


@given(place=st.integers(0, 999_999), before=st.integers(1, 10**6), after=st.integers(2, 10**6))
def test_a_one_sample_click_shows_at_every_zoom(place, before, after):
    values = np.zeros(1_000_000, np.float32)
    values[place] = 1
    margin = (before + after) / 100
    where, low, high = Outline(values).columns(place - before - margin, place + after + margin, 500)
    assert (low.min(), high.max()) == (0, 1)
    assert abs(where[high.argmax()] - place) <= (before + after) / 250 + 1

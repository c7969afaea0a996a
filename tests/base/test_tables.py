import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from forensic_gui.base.tables import as_text, unguarded
from forensic_gui.base.words import clock


@given(st.sampled_from(["", "=", "+", "-", "@", " =", "\t"]), st.text('ab=,"\n ž'))
def test_text_never_reaches_a_spreadsheet_as_a_formula(start, rest):
    ((cell, number),) = csv.reader(io.StringIO(as_text([[start + rest, -1.5]]), newline=""))
    assert not cell.lstrip().startswith(("=", "+", "-", "@"))
    assert (unguarded(cell), number) == (start + rest, "-1.5")


def test_times_carry_when_they_round_up():
    assert [clock(s) for s in (4.54, 59.97, 3599.99)] == ["4.5 s", "1:00.0", "1:00:00.0"]

"""Says so when the window's tests had to be left out, and fails CI for it."""

from tests.support import needs, qt_loads


def test_the_window_can_be_tested(pytestconfig):
    needs(qt_loads(), "Qt's system libraries to run tests/gui; `sendoff doctor` names them")

    assert pytestconfig.getini("qt_log_level_fail") == "WARNING"

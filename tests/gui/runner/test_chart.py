import pytest

from sendoff.gui.runner.chart import LatencyChart
from sendoff.gui.runner.record import RunRecord
from sendoff.gui.widgets.chart import axis_end
from sendoff.model.runs import RequestResult
from sendoff.model.setups import RunOrigin


@pytest.mark.parametrize(("slowest", "end"), [(0, 1), (0.4, 1), (21, 30), (100, 100), (4100, 6000)])
def test_the_axis_ends_at_the_next_round_figure(slowest: float, end: float):
    assert axis_end(slowest) == end


def test_a_long_run_shares_bars_and_hides_neither_a_spike_nor_a_failure(themed: None):
    place = {"name": "a", "folder": "", "iteration": 1, "method": "GET", "url": "", "history_id": ""}
    usual = RequestResult(**place, outcome="passed", status=200, duration_ms=5, checks=[])
    record = RunRecord(RunOrigin())
    record.results = [usual] * 1000
    record.results[333] = usual.replace(duration_ms=900)
    record.results[777] = usual.replace(outcome="error", status=None)
    chart = LatencyChart(record)
    chart.resize(400, chart.height())

    chart.catch_up()

    bars = [bar for bar, _ in chart.bars()]
    assert len(bars) < 100
    assert [position for bar in bars for position in bar.positions] == list(range(1000))
    assert {333, 777} <= {bar.most_telling for bar in bars}

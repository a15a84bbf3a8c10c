"""A few of the cases that benchmarks/queues.py checks against the simulator and against measured runs."""

import pytest
from queues import CHAT, CODE, NO_SPEED_TARGET, SET_UPS, TRACES, fleets, measured_waits, our_rate, simulated_rate
from support import SHARED, needs_shared

pytestmark = needs_shared


@pytest.mark.parametrize("trace", [CODE, TRACES[2]], ids=lambda trace: trace.file)
def test_the_supportable_rate_is_the_simulators(trace):
    case = SHARED, SET_UPS[2], trace, 1, 2
    assert our_rate(*case) == pytest.approx(simulated_rate(*case), rel=0.15)


@pytest.mark.parametrize("trace", [CHAT, CODE], ids=lambda trace: trace.file)
def test_a_fleet_sized_from_a_log_serves_its_replay(trace):
    bare, _, needed = fleets(SHARED, SET_UPS[0], trace, 1, NO_SPEED_TARGET)
    assert needed >= 2
    assert 0.85 <= bare / needed <= 1.5


def test_the_wait_of_measured_poisson_runs():
    waits = measured_waits(SHARED).query("load == 'poisson' and input_tokens < 1000")
    assert (waits["ratio"] - 1).abs().median(skipna=False) < 0.05

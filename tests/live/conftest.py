import pytest
import time_machine

from tests.live.study import new_york


@pytest.fixture
def clock():
    """Stands still at noon on Thursday 2015-07-02, until it is called with another time in New York."""
    with time_machine.travel(new_york("07-02 12:00").timestamp(), tick=False) as traveller:
        yield lambda stamp: traveller.move_to(new_york(stamp).timestamp())

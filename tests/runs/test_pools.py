import os
import time
from contextlib import closing

from sumcurve.engine.pools import LocalPool


def test_a_worker_that_grows_is_not_restarted():
    with closing(LocalPool(1)) as pool:
        pool.start()

        def call(function, *arguments):
            return pool._executor.submit(function, *arguments).result()

        first = call(os.getpid)
        call(exec, "import sys; sys.held = b'x' * 400_000_000")
        call(time.sleep, 1.1)  # Loky looks at a worker's size once a second.
        assert call(os.getpid) == first

"""The background process that the dashboard starts for a run."""

import sys
from contextlib import closing

from sumcurve.engine.coordinator import execute
from sumcurve.engine.pools import LocalExecutor
from sumcurve.errors import MENDABLE, explain
from sumcurve.home import Home

if __name__ == "__main__":
    try:
        with closing(LocalExecutor(None)) as executor:
            execute(Home.current(), int(sys.argv[1]), executor)
    except MENDABLE as error:
        sys.exit(explain(error))

"""The background process that the dashboard starts for a run."""

import sys
from contextlib import closing

from sumcurve.errors import MENDABLE, explain
from sumcurve.home import Home
from sumcurve.library.runs import ONLY_SCORE, execute, open_pool

if __name__ == "__main__":
    try:
        with closing(open_pool()) as pool:
            execute(Home.current(), int(sys.argv[1]), pool, summarize=ONLY_SCORE not in sys.argv)
    except MENDABLE as error:
        sys.exit(explain(error))

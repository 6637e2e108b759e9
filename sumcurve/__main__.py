import sys
from pathlib import Path

if __name__ == "__main__":
    # `python -m` puts the current folder first, where a user's store.py would hide ours.
    if Path(sys.path[0]) == Path.cwd() != Path(__file__).parents[1]:
        del sys.path[0]
    from sumcurve.cli import main

    main()

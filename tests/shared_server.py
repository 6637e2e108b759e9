"""The dashboard that browser tests share. Each line of input has its variables and folder."""

import json
import os
import sys
from threading import Thread

from sumcurve import cli
from sumcurve.sharing import READ_ONLY_VARIABLE


def follow_the_tests(replies):
    for line in sys.stdin:
        variables, folder = json.loads(line)
        os.environ.update(variables)
        for name in os.environ.keys() - variables.keys():
            del os.environ[name]
        os.chdir(folder)
        print("ready", file=replies, flush=True)


if __name__ == "__main__":
    # Until a test lends it a home, it must start no run in the user's own.
    os.environ[READ_ONLY_VARIABLE] = "1"
    replies, sys.stdout = sys.stdout, sys.stderr
    Thread(target=follow_the_tests, args=[replies], daemon=True).start()
    cli.main()

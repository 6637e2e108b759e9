"""Threads take turns with local models, and none computes while the process ends."""

import atexit
import sys
import threading
import time

TURN = threading.RLock()
"""Neither loading nor a tokenizer is safe between threads, and one model uses every core."""
_MOST_SECONDS = 20


@atexit.register
def _halt_at_the_next_layer() -> None:
    """A cancelled run leaves its batch going, and PyTorch aborts if Python ends meanwhile."""
    if TURN.acquire(blocking=False) or "torch.nn.modules.module" not in sys.modules:
        return
    from torch.nn.modules.module import register_module_forward_pre_hook

    has_halted = threading.Event()

    def halt(*_: object) -> None:
        if threading.current_thread().daemon:
            has_halted.set()
            threading.Event().wait()

    register_module_forward_pre_hook(halt)
    deadline = time.monotonic() + _MOST_SECONDS
    while not (has_halted.is_set() or TURN.acquire(timeout=0.05) or time.monotonic() > deadline):
        pass

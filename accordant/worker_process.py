"""The program of one worker process. It lives for as long as its standard input is open."""

import os
import sys
import threading

from accordant.cli import set_up_django

SECONDS_TO_SIGN_OFF = 3
NICENESS = 10


def main() -> None:
    if sys.platform != "win32":
        os.nice(NICENESS)  # Annotators' saves go before a report.
    set_up_django()
    from jobs.worker import sign_off, work

    def end_with_parent() -> None:
        # The system closes the pipe however the parent ends, kill -9 included.
        os.read(sys.stdin.fileno(), 1)
        # In a thread, because the database may be busy or gone. Then the sweeper recovers the job.
        farewell = threading.Thread(target=sign_off, daemon=True)
        farewell.start()
        farewell.join(SECONDS_TO_SIGN_OFF)
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
    work()


if __name__ == "__main__":
    main()

"""One visitor's use of the finder, as work for the scheduler."""

import time
from collections.abc import Hashable
from threading import Lock
from weakref import WeakValueDictionary

from mpe_core.finder.claims import Claim
from mpe_core.finder.compact import SearchBounds
from mpe_core.finder.search import Finding, Search, conclusions
from mpe_core.lab.numerals import counted, percent
from mpe_core.progress import Progress
from mpe_ui.homework.findings import described

_stepping = Lock()
_shared: WeakValueDictionary[Hashable, Search] = WeakValueDictionary()


class TimedSearch:
    """Visitors who ask for the same search while one of them still holds it advance it together."""

    def __init__(self, claim: Claim, bounds: SearchBounds, seed: int, seconds: float) -> None:
        with _stepping:
            self.search = _shared.setdefault((claim.name, bounds, seed), Search(claim, bounds, seed))
        self.tried = 0
        self.finding: Finding | None = None
        self._seconds, self._end = seconds, time.monotonic() + seconds

    def stop(self) -> None:
        self._end = time.monotonic()

    def explore(self, progress: Progress) -> None:
        search = self.search
        while (left := self._end - time.monotonic()) > 0:
            with _stepping:
                search.step()
            tried, share = counted(search.tried, "try", "tries"), percent(search.worst.ratio)
            words = f"Searching: {tried}. The worst reaches {share} of what the claim allows."
            progress(1 - left / self._seconds, words)
        self.tried = search.tried

    def shrink(self, progress: Progress) -> Finding:
        for finding in conclusions(self.search.claim, self.search.worst):
            if finding.shrunk:
                progress(1, f"Shrinking: {described(finding.shrunk)} so far.")
        return finding

"""python -m tests.benchmarks [GROUP...]"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.report import HEADER, Bench
from tests.benchmarks.workloads import GROUPS

groups = {group.__name__: group for group in GROUPS}
if unknown := set(sys.argv[1:]) - groups.keys():
    sys.exit(f"No group is called {', '.join(unknown)}. The groups are {', '.join(groups)}.")
print(HEADER, flush=True)
with TemporaryDirectory() as folder:
    bench = Bench(Path(folder))
    for name in sys.argv[1:] or groups:
        groups[name](bench)

"""The commands for org charts."""

from toolkit.cli.org import changes as changes
from toolkit.cli.org import figures as figures
from toolkit.cli.org import separation as separation
from toolkit.cli.org.shared import org as org

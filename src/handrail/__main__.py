from __future__ import annotations

import sys

from handrail.cli.main import main

sys.exit(main())

import sys

from xor_tui.cli.main import main

sys.exit(main())

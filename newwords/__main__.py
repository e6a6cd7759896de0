import sys

from newwords.cli import main

sys.exit(main())

import sys

from newwords.cli import program

sys.exit(program())

"""`python -m lrlib` is the `lrlib` command."""

from lrlib.cli import main

raise SystemExit(main())

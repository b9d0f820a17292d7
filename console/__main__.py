"""`python -m console` is the same program as `dutydesk`."""

from console.cli.main import main

main()

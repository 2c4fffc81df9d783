"""Run graphsvc from a checkout: `.venv/bin/python cli.py --help`."""

from graphsvc.commands.app import main

if __name__ == "__main__":
    main()

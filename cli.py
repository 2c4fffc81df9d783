"""Run graphsvc from a checkout: `.venv/bin/python cli.py --help`."""

from graphsvc.commands.app import launch

if __name__ == "__main__":
    launch()

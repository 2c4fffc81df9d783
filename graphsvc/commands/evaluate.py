"""`graphsvc evaluate`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import graphsvc
from graphsvc.commands.output import Format, FormatOption, print_rows
from graphsvc.commands.train import Collection

app = typer.Typer(help="Score a model on a labelled collection.", no_args_is_help=True)
Model = Annotated[Path | None, typer.Option(help="A folder that `train` wrote. By default the shipped model.")]


@app.command()
def khan(
    model: Model = None,
    collection: Collection = "allsides",
    split: Annotated[str | None, typer.Option(help="By default media/test or test.")] = None,
    folds: Annotated[int | None, typer.Option(min=2, help="Cross-validate the model's design instead.")] = None,
    without_outlet: Annotated[list[str] | None, typer.Option(help="Also score without outlets so named.")] = None,
    form: FormatOption = Format.table,
) -> None:
    """Accuracy, macro-F1 and calibration of the leaning."""
    rows = graphsvc.evaluate_khan(
        model, collection=collection, split=split, folds=folds, without_outlets=without_outlet or ()
    )
    print_rows(rows, form)


@app.command()
def e2e(
    model: Model = None,
    collection: Annotated[str | None, typer.Option(help="By default seesaw, or directed-sentiment for Task B.")] = None,
    split: Annotated[str, typer.Option(help="train, valid or test.")] = "valid",
    task: Annotated[Literal["a", "b"], typer.Option(help="`b` is given the two names.", case_sensitive=False)] = "a",
    predictions: Annotated[Path | None, typer.Option(help="Write each scored sentence here, as JSON Lines.")] = None,
    details: Annotated[Path | None, typer.Option(help="Write calibration, bias and more here, as JSON.")] = None,
    form: FormatOption = Format.table,
) -> None:
    """The six measures of the E2E paper's Table 2, or the two of its Table 3."""
    rows = graphsvc.evaluate_e2e(
        model, collection=collection, split=split, predictions=predictions, details=details, task=task
    )
    print_rows(rows, form)

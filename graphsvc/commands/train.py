"""`graphsvc train`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import typer

import graphsvc
from graphsvc.commands.output import Format, FormatOption, print_reports, print_rows
from graphsvc.e2e import config as e2e_config
from graphsvc.khan import config as khan_config

app = typer.Typer(help="Train a model on a labelled collection.", no_args_is_help=True)
T = TypeVar("T", bound=Any)
Output = Annotated[Path | None, typer.Option(help="The model's folder. By default GRAPHSVC_HOME/models/default.")]
Collection = Annotated[str, typer.Option(help="What `ingest dataset` stored.")]
Method = Annotated[str | None, typer.Option(help="Use this method's vectors. By default each graph's newest.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace a model that is in the folder.")]
Epochs = Annotated[int | None, typer.Option(min=1)]
Rate = Annotated[float | None, typer.Option(min=0)]
Seed = Annotated[int, typer.Option(min=0, max=2**31)]
Backbone = Annotated[str | None, typer.Option(help="A BART model on huggingface.co, or its folder.")]


def _with(base: T, **options: Any) -> T:
    """`base` with the options that were given."""
    return replace(base, **{name: value for name, value in options.items() if value is not None})


@app.command()
def khan(
    output: Output = None,
    collection: Collection = "allsides",
    config: Annotated[
        Literal["default", "paper"], typer.Option(help="`paper` learns its own word vectors.")
    ] = "default",
    layers: Annotated[Literal["W", "WS", "WST", "All"] | None, typer.Option(help="The paper's ablations.")] = None,
    linear: Annotated[bool | None, typer.Option(help="The linear paths beside the attention.")] = None,
    folds: Annotated[int | None, typer.Option(min=2, help="Cross-validate these options, and save no model.")] = None,
    dim: Annotated[int | None, typer.Option(min=4, max=4096)] = None,
    alpha: Annotated[float | None, typer.Option(min=0, max=1, help="The weight of common knowledge.")] = None,
    beta: Annotated[float | None, typer.Option(min=0, max=1, help="The weight of political knowledge.")] = None,
    method: Method = None,
    test_split: Annotated[str | None, typer.Option(help="Left out of training. By default media/test or test.")] = None,
    per_outlet: Annotated[
        int, typer.Option(min=1, help="At most so many articles of one outlet.")
    ] = khan_config.PER_OUTLET,
    backbone: Backbone = None,
    epochs: Epochs = None,
    learning_rate: Rate = None,
    seed: Seed = 0,
    overwrite: Overwrite = False,
    form: FormatOption = Format.table,
) -> None:
    """The model that says which way an article leans."""
    base = khan_config.PAPER if config == "paper" else khan_config.DEFAULT
    chosen = _with(base, layers=layers, linear=linear, dim=dim, alpha=alpha, beta=beta, backbone=backbone)
    schedule = _with(khan_config.Schedule(), epochs=epochs, learning_rate=learning_rate, seed=seed)
    if folds:
        if output or test_split:
            raise typer.BadParameter("--folds tests on every article and saves nothing. Drop --output, --test-split.")
        rows = graphsvc.cross_validate_khan(
            chosen, schedule, collection=collection, folds=folds, per_outlet=per_outlet, method=method
        )
        print_rows(rows, form)
        return
    report = graphsvc.train_khan(
        output,
        chosen,
        schedule,
        collection=collection,
        test_split=test_split,
        per_outlet=per_outlet,
        method=method,
        overwrite=overwrite,
    )
    print_reports([report], form)


@app.command()
def e2e(
    output: Output = None,
    collection: Collection = "seesaw",
    extra: Annotated[str | None, typer.Option(help="Single labelled sentences, such as directed-sentiment.")] = None,
    corrections: Annotated[str | None, typer.Option(help="A collection whose corrections to learn from too.")] = None,
    config: Annotated[Literal["fast", "paper"], typer.Option(help="`paper` encodes each sentence anew.")] = "fast",
    context: Annotated[int | None, typer.Option(min=0, max=4, help="Sentences on either side.")] = None,
    entity_list: Annotated[bool | None, typer.Option(help="With `paper`: append the entities' names.")] = None,
    graph: Annotated[bool | None, typer.Option(help="The graph encoder.")] = None,
    wiki: Annotated[bool | None, typer.Option(help="Knowledge nodes.")] = None,
    attention: Annotated[Literal["parallel", "sequential"] | None, typer.Option()] = None,
    fusion: Annotated[Literal["addition", "gate"] | None, typer.Option()] = None,
    salience: Annotated[bool | None, typer.Option(help="The node-salience objective.")] = None,
    pipeline: Annotated[bool | None, typer.Option(help="Weigh nodes by their salience first.")] = None,
    oracle: Annotated[bool | None, typer.Option(help="Give the model the gold entities. Not for `predict`.")] = None,
    method: Method = None,
    backbone: Backbone = None,
    epochs: Epochs = None,
    learning_rate: Rate = None,
    seed: Seed = 0,
    overwrite: Overwrite = False,
    form: FormatOption = Format.table,
) -> None:
    """The model that says who supports or opposes whom."""
    base = e2e_config.PAPER if config == "paper" else e2e_config.FAST
    chosen = _with(base, context=context, entity_list=entity_list, backbone=backbone)
    chosen = _with(chosen, graph=graph, wiki=wiki, attention=attention, fusion=fusion)
    report = graphsvc.train_e2e(
        output,
        _with(chosen, salience=salience, pipeline=pipeline, oracle=oracle),
        _with(e2e_config.Schedule(), epochs=epochs, learning_rate=learning_rate, seed=seed),
        collection=collection,
        extra=extra,
        corrections=corrections,
        method=method,
        overwrite=overwrite,
    )
    print_reports([report], form)

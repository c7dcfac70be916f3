"""Write the tables and figures of the studies."""

from pathlib import Path

from vocabcast import plots

OUTPUT_DIRECTORY = Path(__file__).with_name("output")


def write_table(directory, name, table, *, show=False):
    """Write the data frame `table` to `{name}.csv` in `directory`. If `show` is true, also print it as Markdown."""
    directory.mkdir(parents=True, exist_ok=True)
    table.to_csv(directory / f"{name}.csv", index=False)
    if show:
        print(f"{name}\n\n{table.to_markdown(index=False, floatfmt='.3g')}\n")


def write_figure(directory, name, *panels):
    """Write a figure to `{name}.png` in `directory`. Each of `panels` is a function that draws on an `Axes`."""
    directory.mkdir(parents=True, exist_ok=True)
    axes = plots.new_axes(panels=len(panels), columns=2)
    for ax, draw_panel in zip(axes, panels, strict=True):
        draw_panel(ax)
    plots.save(axes[0], directory / f"{name}.png")

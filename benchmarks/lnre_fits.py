"""Time LNRE fits and bootstraps against zipfR, on the reference spectra. Requires `Rscript` with zipfR on the PATH.

Each side times the fit and its goodness-of-fit test in its own process, with the data already in memory.
"""

import json
import statistics
import subprocess

from common import get_data_directory, print_table, time_call

import vocabcast as vc

SPECTRUM_DIRECTORY = get_data_directory() / "reference/spectra"
# There is no GIGP case, because zipfR cannot sample from that model.
BOOTSTRAP_CASES = [("ItaUltra", "zm"), ("EvertLuedeling2001_bar", "fzm"), ("Baayen2001_alice", "zm")]
MODELS_WITHOUT_PEER = ["lognormal", "yule-simon", "zipf", "waring-herdan", "davis"]


def time_zipfr_fits(cases, options=""):
    """Return zipfR's time in seconds for each (spectrum name, model) in `cases`, or NaN where the fit fails.

    `options` is appended to the arguments of `lnre`. One untimed fit warms up R.
    """
    script = f'library(zipfR); set.seed(42); invisible(lnre("zm", read.spc("{SPECTRUM_DIRECTORY}/Brown.spc")))\n'
    for name, model in cases:
        script += f'x <- read.spc("{SPECTRUM_DIRECTORY}/{name}.spc")\n'
        script += f't <- system.time(capture.output(f <- try(lnre("{model}", x{options}), silent=TRUE)))[["elapsed"]]\n'
        script += 'cat(if (inherits(f, "try-error")) "nan" else t, "\\n")\n'
    stdout = subprocess.run(["Rscript", "-"], input=script, capture_output=True, text=True, check=True).stdout
    return [float(line) for line in stdout.split()]


def time_fit(model, spectrum):
    """Return the time in seconds to fit `model` to `spectrum` and test its goodness of fit."""
    return time_call(lambda: vc.fit(model, spectrum).goodness_of_fit)


def benchmark_fits(cases, spectra):
    """Print the geometric mean times, by model, over the (spectrum name, model) `cases` that zipfR can fit."""
    durations = [time_fit(model, spectra[name]) for name, model in cases]
    timings = [timing for timing in zip(cases, durations, time_zipfr_fits(cases), strict=True) if timing[2] > 0]
    rows = []
    for label in ("zm", "fzm", "gigp", "all"):
        pairs = [pair for (_, model), *pair in timings if label in (model, "all")]
        mean_ms, zipfr_ms = (1000 * statistics.geometric_mean(column) for column in zip(*pairs, strict=True))
        row = {"fit": label, "cases": len(pairs), "ours, ms": mean_ms, "zipfR, ms": zipfr_ms}
        rows.append(row | {"ratio": zipfr_ms / mean_ms})
    print_table(rows)


def benchmark_bootstraps(spectra):
    """Print our time and zipfR's for 100 bootstrap replicates of each of `BOOTSTRAP_CASES`."""
    rows, zipfr_durations = [], time_zipfr_fits(BOOTSTRAP_CASES, ", bootstrap=100")
    for (name, model), zipfr_seconds in zip(BOOTSTRAP_CASES, zipfr_durations, strict=True):
        seconds = time_call(lambda name=name, model=model: vc.bootstrap(vc.fit(model, spectra[name]), 100))
        row = {"100 replicates": f"{model}, {name}", "ours, s": seconds, "zipfR, s": zipfr_seconds}
        rows.append(row | {"ratio": zipfr_seconds / seconds})
    print_table(rows)


def benchmark_models_without_peer(spectra):
    """Print the median and maximum time to fit each of `MODELS_WITHOUT_PEER` to `spectra`."""
    rows = []
    for model in MODELS_WITHOUT_PEER:
        milliseconds = [1000 * time_fit(model, spectrum) for spectrum in spectra.values()]
        rows.append({"fit": model, "median, ms": statistics.median(milliseconds), "slowest, ms": max(milliseconds)})
    print_table(rows)


def benchmark_sample_sizes():
    """Print the time to fit five models to simulated spectra of 1e4 to 1e10 tokens."""
    population = vc.models.GIGP(gamma=-0.6, B=1e-4, C=0.003)
    spectra = {f"1e{exponent}": population.simulate_spectrum(10**exponent) for exponent in (4, 6, 8, 10)}
    rows = []
    for model in ("zm", "fzm", "gigp", "lognormal", "yule-simon"):
        rows.append({"ms at N =": model} | {size: 1000 * time_fit(model, spectra[size]) for size in spectra})
    print_table(rows)


def main():
    """Read the reference spectra and run the four benchmarks."""
    reference = json.loads((get_data_directory() / "reference/lnre_fits.json").read_text())
    cases = [(case["spectrum"], case["model"]) for case in reference]
    spectra = {name: vc.read(SPECTRUM_DIRECTORY / f"{name}.spc") for name, _ in cases}
    benchmark_fits(cases, spectra)
    benchmark_bootstraps(spectra)
    benchmark_models_without_peer(spectra)
    benchmark_sample_sizes()


if __name__ == "__main__":
    main()

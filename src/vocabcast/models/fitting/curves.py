"""Fit a model to a growth curve by least squares, with SciPy or with the optimiser of Tunnicliffe & Hunter (2021)."""

import math
from collections.abc import Callable

import numpy as np

from vocabcast._utils.arrays import Floats
from vocabcast.core.data import Data, GrowthCurve
from vocabcast.exceptions import FitError, InputError, require_choice
from vocabcast.models.base import CurveModel, Model
from vocabcast.models.fitting.costs import compute_squared_error
from vocabcast.models.fitting.result import Fit, FitOptions, build_training_curve
from vocabcast.models.fitting.search_space import SearchSpace
from vocabcast.notes import Note, Option

MIN_POINT_COUNT = 10
INTERPOLATED_NOTE = Note(
    "interpolated_curve", t"The data have no order, so the model was fitted to the curve expected in random order."
)
MAX_MUTATION_COUNT = 50_000
"""The iteration limit of `run_paper_optimiser`."""


def fit_curve_model(family: type[CurveModel], data: Data, options: FitOptions) -> Fit:
    """Fit `family` to the growth curve of `data`. Raise `FitError` if the curve has too few points."""
    require_choice(Option("optimiser"), options.optimiser, ("scipy", "paper"))
    curve = build_training_curve(data, options.step, interpolated=family.fits_interpolated_curve)
    if (n_points := len(curve.tokens)) < MIN_POINT_COUNT:
        remedy = t"Use a smaller {Option('step')}." if options.step else t"Use a longer text, or the default forecast."
        message = t"{family.name} needs {MIN_POINT_COUNT} points on the growth curve, but there are {n_points}. "
        raise FitError("too_few_curve_points", t"The sample is too short: " + message + remedy)
    starts = family.compute_starts(curve)
    space = SearchSpace(family, curve.n_tokens, options.fixed, starts[0])
    lacks_order = data.has_spectrum and not data.has_positions and not family.fits_interpolated_curve
    remarks = (INTERPOLATED_NOTE,) if lacks_order else ()
    point, converged, is_determined = _run_least_squares(space, curve, space.project_points(starts))
    model: Model = space.build_model(point)
    if options.optimiser == "paper":
        model, converged = _fit_with_paper_optimiser(family, space, curve)
    cost, boundaries = compute_squared_error(model, curve), space.find_boundaries(point)
    return Fit(model, data, options, cost, "squared error", converged, boundaries, remarks, is_determined)


def _run_least_squares(space: SearchSpace, curve: GrowthCurve, starts: Floats) -> tuple[Floats, bool, bool]:
    """Minimise the squared error along `curve` with SciPy, from each of `starts`.

    Return the best point, whether its search converged, and whether it determines the population size.
    """
    from scipy.optimize import least_squares

    def compute_errors(point: Floats) -> Floats:
        """Return the errors in V along the curve at `point`, relative to the curve's last V."""
        return np.asarray((space.build_model(point).expected_types(curve.tokens) - curve.types) / curve.types[-1])

    if not space.free_names:
        return starts[0], True, True
    runs = [
        least_squares(compute_errors, start, bounds=space.bounds, x_scale="jac", ftol=1e-10, gtol=1e-13, max_nfev=500)
        for start in starts
    ]
    best = min(runs, key=lambda run: run.cost)
    # The method approaches a bound without reaching it, so try the bounds that it has come close to.
    point, cost = best.x, 2 * best.cost
    for bound in space.bounds:
        point_on_bound = np.where(np.abs(point - bound) < 1e-3, bound, point)
        if np.sum(compute_errors(point_on_bound) ** 2) <= cost * (1 + 1e-6) + 1e-20:
            point = point_on_bound
    # Errors along a curve are far from independent, so only a doubled cost counts as a worse fit.
    jacobian = np.asarray(best.jac)
    return point, bool(best.success), space.is_population_determined(point, jacobian.T @ jacobian, cost)


def _fit_with_paper_optimiser(family: type[CurveModel], space: SearchSpace, curve: GrowthCurve) -> tuple[Model, bool]:
    """Fit `family` to `curve` by Tunnicliffe & Hunter's procedure. Return the model and whether it converged."""
    if family.paper_start is None:
        message = t"{Option('optimiser', 'paper')} is for heaps, cvzb and cvzmb, not {family.name}."
        raise InputError("paper_optimiser_not_applicable", message)

    def build_model(values: Floats) -> Model:
        """Return the model whose free parameters have these `values`."""
        return family(**dict(zip(space.free_names, values.tolist(), strict=True)), **space.fixed)

    def compute_cost(values: Floats) -> float:
        """Return the squared error at the parameter `values`, or infinity if they are outside their domains."""
        try:
            return compute_squared_error(build_model(values), curve)
        except InputError:
            return math.inf

    start = np.array([family.paper_start[name] for name in space.free_names])
    values, converged = run_paper_optimiser(compute_cost, start)
    return build_model(values), converged


def run_paper_optimiser(compute_cost: Callable[[Floats], float], start: Floats) -> tuple[Floats, bool]:
    """Minimise `compute_cost` by proportional mutations of the positive parameters `start` (paper, section 4.2).

    Return the best parameters, and whether the search converged. The paper prints the combined mutation as a unit
    vector; it has to be scaled by the step size.
    """
    best, best_cost, step, n_small_steps = start, compute_cost(start), 0.1, 0
    for _ in range(MAX_MUTATION_COUNT):
        if step < 1e-10 or n_small_steps >= 100:
            return best, True
        first_direction = _find_descent_direction(compute_cost, best)
        second_direction = _find_descent_direction(compute_cost, best * (1 + step * first_direction))
        mutated = best * (1 + step * _normalise_vector(first_direction + second_direction))
        if (cost := compute_cost(mutated)) < best_cost:
            best, best_cost, step = mutated, cost, step * 1.1
            n_small_steps = n_small_steps + 1 if step <= 1e-5 else 0
        else:
            step /= 2
    return best, False


def _find_descent_direction(compute_cost: Callable[[Floats], float], point: Floats) -> Floats:
    """Return the unit vector of relative changes to `point` that lowers the cost fastest, by central differences."""
    steps = 1e-6 * np.eye(len(point))
    decreases = [compute_cost(point * (1 - step)) - compute_cost(point * (1 + step)) for step in steps]
    return _normalise_vector(np.array(decreases))


def _normalise_vector(vector: Floats) -> Floats:
    """Return `vector` scaled to length 1, or zeros if its length is 0 or not finite."""
    length = math.hypot(*vector)
    return vector / length if 0 < length < math.inf else np.zeros_like(vector)

"""The figures: where each stands, what it shows, and its picture as SVG."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import matplotlib.figure
import matplotlib.style
from matplotlib.axes import Axes

from regproof.render.handbook import plots

_PANEL_INCHES = 3.9, 3.2
_STYLE = {"font.family": "STIXGeneral", "mathtext.fontset": "stix", "font.size": 12}


@dataclass(frozen=True)
class Panel:
    draw: Callable[[Axes], None]
    alt: str


@dataclass(frozen=True)
class Figure:
    caption: str
    panels: tuple[Panel, ...]


def svg(panels: Sequence[Panel]) -> str:
    """The same bytes on every run, whatever the user's own matplotlib settings."""
    width, height = _PANEL_INCHES
    with matplotlib.style.context(["default", {**_STYLE, "svg.hashsalt": "regproof"}]):
        picture = matplotlib.figure.Figure(figsize=(width * len(panels), height))
        picture.subplots_adjust(0.16 / len(panels), 0.16, 0.98, 0.91, wspace=0.2)
        for position, panel in enumerate(panels, 1):
            panel.draw(picture.add_subplot(1, len(panels), position))
        file = io.StringIO()
        picture.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
    return file.getvalue()


# By the claim that each one follows.
FIGURES = {
    "ols/simple-regression": Figure(
        "The least-squares line makes the sum of the squared residuals as small as it can be. "
        "Residuals are measured vertically, and with an intercept they sum to 0.",
        (
            Panel(
                plots.fitted_line,
                "Twelve points around a rising line, each joined to it by a vertical residual.",
            ),
        ),
    ),
    "lasso/constrained-form": Figure(
        "Each ellipse is a contour of the squared error. The solution lies where a contour first "
        "touches the region that the penalty allows. A circle is touched almost anywhere. A "
        "diamond is often touched at a corner, and there a coefficient is exactly 0.",
        (
            Panel(
                plots.ridge_contours,
                "Elliptical contours of the error touch a disc at a point that is on neither axis.",
            ),
            Panel(
                plots.lasso_contours,
                "The same contours touch a diamond at its top corner, on the vertical axis.",
            ),
        ),
    ),
    "lasso/soft-threshold": Figure(
        "The soft threshold $S(z, λ)$ moves $z$ towards 0 by $λ$ and stops there, so the whole "
        "band $|z| ≤ λ$ becomes 0. Ridge gives $z/(1 + λ)$, which is 0 only if $z$ is.",
        (
            Panel(
                plots.soft_thresholds,
                "The soft threshold at λ = 0, 0.5, 1 and 2: flat at zero from −λ to λ, "
                "and of slope 1 outside.",
            ),
            Panel(
                plots.ridge_scalings,
                "Ridge at the same four values: straight lines through the origin, "
                "flatter as λ grows.",
            ),
        ),
    ),
    "ridge/norm-shrinks": Figure(
        "Five coefficients, fitted to the same data as the penalty grows. Ridge's fade towards 0 "
        "together, and one of them changes sign on the way. Those of the lasso, in the next "
        "chapter, reach 0 one after another.",
        (
            Panel(plots.ridge_path, "Five ridge coefficients curve smoothly towards zero."),
            Panel(plots.lasso_path, "Five lasso coefficients meet zero, one after another."),
        ),
    ),
    "elastic-net/grouping": Figure(
        "The first three columns are noisy copies of one feature. The lasso shares their weight "
        "very unevenly, as the noise happens to fall. The elastic net keeps the three together.",
        (
            Panel(
                plots.lasso_on_a_group,
                "Lasso paths: the coefficients of three nearly equal columns lie far apart.",
            ),
            Panel(
                plots.elastic_net_on_a_group,
                "Elastic-net paths: the same three coefficients nearly coincide.",
            ),
        ),
    ),
    "losses/outlier-growth": Figure(
        "What one error costs. The square grows ever more steeply. The absolute value has a "
        "corner at 0. The Huber loss is half the square up to $δ$, and straight from there on.",
        (
            Panel(
                plots.loss_curves,
                "Three losses against the error: a parabola, a V, and a V with a rounded bottom.",
            ),
        ),
    ),
    "losses/huber": Figure(
        "One bad $y$ among twelve drags the least-squares line far down. Its pull on the Huber "
        "line is capped at $δ$, and the line of least absolute deviations (LAD) feels only its "
        "sign.",
        (
            Panel(
                plots.dragged_lines,
                "Points on a rising line, and one far below. The least-squares line tilts towards "
                "it, the Huber line tilts a little, and the LAD line stays with the rest.",
            ),
        ),
    ),
    "ridge/bias-variance": Figure(
        "The expected squared distance of ridge's coefficients from the true ones, for twelve "
        "rows and five features. At first the variance falls faster than the bias grows, so some "
        "penalty is better than none.",
        (
            Panel(
                plots.bias_and_variance,
                "As λ grows, variance falls and squared bias rises. Their sum dips, then rises.",
            ),
        ),
    ),
}

"""Names and reasons are typed once, in Unicode. This turns their mathematics into LaTeX."""

import re
import unicodedata

_WORDS = re.compile(r"(?<![\\A-Za-z])(RMSE|MSE|MAE|RSS|Cov|exp|sign|max|tr|gap|mean)(?![A-Za-z])")
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}
_COMMANDS = {
    "α": "alpha", "δ": "delta", "η": "eta", "θ": "theta", "λ": "lambda", "μ": "mu", "ρ": "rho",
    "σ": "sigma", "τ": "tau", "ψ": "psi", "ℓ": "ell", "∂": "partial", "∇": "nabla", "∞": "infty",
    "∈": "in", "≤": "le", "≥": "ge", "≠": "ne", "×": "times", "·": "cdot", "±": "pm", "Σ": "sum",
    "←": "leftarrow", "π": "pi", "√": "sqrt",
}  # fmt: skip
_SIGNS = {
    "⁻¹": "^{-1}", "ᵀ": r"^\top ", "²": "^2", "⁸": "^8", "₀": "_0", "₁": "_1", "₂": "_2", "₃": "_3",
    "−": "-", "′": "'", "½": r"\tfrac{1}{2}", "𝟏": r"\mathbf{1}", "ℝ": r"\mathbb{R}",
}  # fmt: skip


def to_latex(mathematics: str) -> str:
    text = _WORDS.sub(r"\\operatorname{\1}", mathematics)
    for sign, latex in {**_SIGNS, **{c: rf"\{name} " for c, name in _COMMANDS.items()}}.items():
        text = text.replace(sign, latex)
    text = re.sub(
        f"(.)([{''.join(_ACCENTS)}])",
        lambda letter: rf"\{_ACCENTS[letter[2]]}{{{letter[1]}}}",
        unicodedata.normalize("NFD", text),
    )
    text = re.sub(r"‖([^‖]*)‖", r"\\lVert \1 \\rVert ", text)
    return re.sub(r" +(?=[ _^,)}])", "", text).strip()

"""Right implementations, in many conventions and by many methods. None may be accused."""

import numpy as np

from .solvers import around_means, centred, least_squares, net, norms, soft, with_ones

CORRECT = {}


def correct(model, convention):
    def register(subject):
        CORRECT[subject.__name__] = model, convention
        return subject

    return register


@correct("ols", "sklearn")
def centre_then_lapack(X, y):
    X, y = X.astype(float), y.astype(float)
    w = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0]
    return w, y.mean() - X.mean(axis=0) @ w


@correct("ols", "sklearn")
def a_minimiser_that_is_not_the_shortest(X, y):
    Xc, yc, x_mean, y_mean = centred(X, y)
    kept, w = [], np.zeros(X.shape[1])
    for j in reversed(range(len(w))):
        if np.linalg.matrix_rank((Xc / norms(Xc))[:, [*kept, j]], tol=1e-12) > len(kept):
            kept.append(j)
    w[kept] = least_squares(Xc[:, kept], yc) if kept else 0
    return w, y_mean - x_mean @ w


@correct("ols", "sklearn,intercept=none")
def through_the_origin(X, y):
    return least_squares(X.astype(float), y)


@correct("ridge", "sklearn")
@around_means
def closed_form(X, y, alpha):
    return np.linalg.inv(X.T @ X + alpha * np.eye(X.shape[1])) @ X.T @ y


@correct("ridge", "sklearn,loss=rss/n")
@around_means
def by_svd_with_a_mean_loss(X, y, alpha):
    U, d, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt.T @ (d / (d**2 + len(y) * alpha) * (U.T @ y))


@correct("ridge", "sklearn,intercept=penalised")
def column_of_ones(X, y, alpha):
    A = with_ones(X)
    return np.linalg.solve(A.T @ A + alpha * np.eye(A.shape[1]), A.T @ y)


@correct("ridge", "sklearn,intercept=penalised-centred,columns=sample-sd")
def standardise_then_add_ones(X, y, alpha):
    Xc, _, x_mean, _ = centred(X, y)
    sd = norms(Xc) / np.sqrt(max(len(y) - 1, 1))
    b, *v = least_squares(with_ones(Xc / sd), y, alpha)
    return v / sd, b - x_mean @ (v / sd)


@correct("lasso", "sklearn")
@around_means
def a_thousand_sweeps(X, y, alpha):
    return net(X, y, len(y) * alpha, sweeps=1000)


@correct("lasso", "sklearn,loss=rss/2,columns=norm")
@around_means
def accelerated_on_unit_columns(X, y, alpha):
    Z = X / norms(X)
    G, c = Z.T @ Z, Z.T @ y
    step = 1 / max(np.linalg.eigvalsh(G)[-1], 1)
    w = v = np.zeros(len(c))
    for k in range(300):
        old, w = w, soft(v - step * (G @ v - c), step * alpha)
        v = w + k / (k + 3) * (w - old)
    return w / norms(X)


@correct("lasso", "sklearn,loss=rss,intercept=none")
def sum_of_squares_without_intercept(X, y, alpha):
    return net(X.astype(float), y.astype(float), alpha / 2), 0.0


@correct("elastic-net", "glmnet")
@around_means
def as_glmnet_does(X, y, alpha, l1_ratio):
    n, sd = len(y), norms(X) / np.sqrt(len(y))
    return net(X / sd, y, n * alpha * l1_ratio, n * alpha * (1 - l1_ratio) / (y.std() or 1)) / sd


@correct("elastic-net", "sklearn,loss=rss/n")
@around_means
def mean_loss_and_half_l2(X, y, alpha, l1_ratio):
    return net(X, y, len(y) * alpha * l1_ratio / 2, len(y) * alpha * (1 - l1_ratio) / 2)


@correct("soft-threshold", "")
def one_number_at_a_time(z, lam):
    if z > lam:
        return z - lam
    return z + lam if z < -lam else 0


@correct("mse", "")
def mean_square(y_true, y_pred):
    return np.mean((y_true - y_pred) ** 2)


@correct("rmse", "")
def norm_over_root_n(y_true, y_pred):
    return np.linalg.norm(y_true - y_pred) / np.sqrt(len(y_true))


@correct("mae", "")
def plain_python(y_true, y_pred):
    return sum(abs(a - b) for a, b in zip(y_true, y_pred, strict=True)) / len(y_true)

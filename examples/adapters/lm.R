# regproof check --model ols -- Rscript examples/adapters/lm.R
script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(gsub("~+~", " ", script, fixed = TRUE)), "serve.R"))

serve(function(request) {
  X <- request$X
  fit <- lm(request$y ~ X)
  w <- unname(coef(fit))
  # lm marks the columns that it dropped with NA. That is its way of announcing them.
  if (anyNA(w)) warning("coefficients not defined because of singularities")
  w[is.na(w)] <- 0
  list(coef = w[-1], intercept = w[1])
})

# regproof check --model ridge -- Rscript examples/adapters/lm_ridge.R
script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(gsub("~+~", " ", script, fixed = TRUE)), "serve.R"))

serve(function(request) {
  X <- request$X
  w <- unname(coef(MASS::lm.ridge(request$y ~ X, lambda = request$alpha)))
  list(coef = w[-1], intercept = w[1])
})

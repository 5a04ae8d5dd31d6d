# The protocol of docs/protocol.md, for a function that turns a request into a reply.
serve <- function(fit) {
  input <- file("stdin", "r")
  while (length(line <- readLines(input, n = 1))) {
    said <- character()
    note <- function(warning) {
      said <<- c(said, conditionMessage(warning))
      invokeRestart("muffleWarning")
    }
    reply <- tryCatch(
      withCallingHandlers(fit(jsonlite::fromJSON(line)), warning = note),
      error = function(error) list(error = conditionMessage(error))
    )
    # jsonlite rounds to four decimals unless told otherwise.
    cat(jsonlite::toJSON(c(reply, list(warnings = said)), digits = I(17)), "\n")
    flush(stdout())
  }
}

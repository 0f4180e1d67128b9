# What a user of R runs for a first tree, five folds included: Rscript default.R FILE.
library(rpart)
table <- read.csv(commandArgs(TRUE)[1], na.strings = "", stringsAsFactors = TRUE)
tree <- rpart(y ~ ., table, cp = 0.0005, xval = 5)

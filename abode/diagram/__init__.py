"""From a plan to a picture: outline, layout and painting. Nothing here changes a plan."""

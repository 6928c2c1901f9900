# Each platform leaves itself out, saying so, when what it needs is absent.
se_add_subdirectories(.)

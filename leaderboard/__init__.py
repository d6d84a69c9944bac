"""Run folders in; tables, comparisons, plots and the report out."""

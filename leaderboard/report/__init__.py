"""The self-contained HTML report. `writer.write_report` is the way in."""

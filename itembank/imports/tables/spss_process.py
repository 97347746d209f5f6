"""Run as a script: an SPSS file on standard input becomes a pickle on standard output.

A damaged file can crash the parser, which must not take the server with it. The argument is the
number of cells beyond which only the file's description is read.
"""

import io
import pickle
import sys

import pyreadstat

if __name__ == "__main__":
    data, cells = sys.stdin.buffer.read(), int(sys.argv[1])
    about = pyreadstat.read_sav(io.BytesIO(data), metadataonly=True, output_format="dict")[1]
    rows, columns = about.number_rows or 0, about.number_columns or 1
    frame, about = pyreadstat.read_sav(
        io.BytesIO(data),
        user_missing=True,
        output_format="polars",
        row_limit=1 if rows * columns > cells else cells // columns + 1,
    )
    found = frame, max(rows, len(frame)), about.variable_value_labels, about.missing_ranges
    pickle.dump(found, sys.stdout.buffer)

"""Charts, drawn by matplotlib and served as SVG. Views import these modules only when asked."""

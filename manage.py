#!/usr/bin/env python
from itembank.cli import main

if __name__ == "__main__":
    main()

#!/usr/bin/env bash
# Usage: python.sh FOLDER [ARGUMENT ...]. Runs the Windows Python that install.sh has set up in FOLDER.
set -euo pipefail
folder=$(realpath "$1")
export WINEPREFIX=$folder/wine WINEDEBUG=-all PYTHONDONTWRITEBYTECODE=
# Wine asks its mount manager for a serial number at each `stat`, which more than doubles the time that imports take.
# Its C runtime lacks functions that NumPy calls, so Microsoft's, which comes with Python, goes first.
export WINEDLLOVERRIDES='mountmgr.sys=;ucrtbase=n,b'

# Python cannot start under Wine with its output in a file, so it gets a pipe.
wine "$folder/python/python.exe" "${@:2}" </dev/null 2>&1 | cat

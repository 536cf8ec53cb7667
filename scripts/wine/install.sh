#!/usr/bin/env bash
# Usage: install.sh FOLDER PYTHON. Sets up Wine and a Windows Python in FOLDER, with this checkout and its test tools.
# Needs micromamba, and Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32.
set -euo pipefail
cd "$(dirname "$0")/../.."
folder=$PWD/$1
packages=$folder/python/Lib/site-packages
export WINEPREFIX=$folder/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='

rm -rf "$folder"
mkdir "$folder"
micromamba create --yes --quiet --prefix "$folder/python" --platform win-64 --channel conda-forge python=3.11

test_tools=$(sed -n '/^test = /,/^]/s/^ *"\(.*\)",$/\1/p' pyproject.toml | grep -Ev 'keras|tensor')
# pip judges markers by the system that it runs on, so it must be told of cffi and colorama.
"$2" -m pip install --quiet --disable-pip-version-check --no-compile --constraint constraints/current.txt \
    --target "$packages" --platform win_amd64 --python-version 3.11 --only-binary=:all: \
    . cffi colorama --requirement <(echo "$test_tools")
mkdir -p "$folder/python/Scripts"
mv "$packages/bin/ruff.exe" "$folder/python/Scripts"
# The checkout takes the place of the installed copy, as in an editable install.
rm -r "$packages/tf_lint"
echo "Z:$PWD/src" >"$packages/tf_lint.pth"

wine wineboot --init
x86_64-w64-mingw32-gcc -shared scripts/wine/process_prng.c -ladvapi32 \
    -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
x86_64-w64-mingw32-gcc -shared scripts/wine/stack_overflow.c -o "$folder/python/stack_overflow.dll"
echo 'import _ctypes; _ctypes.LoadLibrary("stack_overflow.dll")' >"$packages/stack_overflow.pth"
wineserver --wait

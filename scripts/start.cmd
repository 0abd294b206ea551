@echo off
rem Installs the referee into .venv if need be, then runs it.
setlocal
set "root=%~dp0.."
fc /b "%root%\pyproject.toml" "%root%\.venv\installed.toml" >nul 2>&1 && goto run
py -3 -c "import sys; sys.exit(sys.version_info < (3, 11))" 2>nul || (
  echo The referee needs Python 3.11 or newer: https://www.python.org/downloads/
  pause
  exit /b 2
)
echo Installing the referee. This happens once and takes a minute or two.
py -3 -m venv "%root%\.venv" || exit /b 2
"%root%\.venv\Scripts\python" -m pip install --quiet --editable "%root%" || exit /b 2
copy /y "%root%\pyproject.toml" "%root%\.venv\installed.toml" >nul
:run
"%root%\.venv\Scripts\python" -m referee %*

@echo off
rem Installs the referee into this folder if need be, then runs it. The German avoids umlauts, which depend on the code page.
setlocal
for %%f in ("%~dp0..") do set "root=%%~ff"
set "installer=%root%\scripts\installer\install.py"
set "python=%root%\.venv\Scripts\python.exe"
set "runtime=%root%\.runtime"
rem Windows' own find, curl, certutil and tar come first; the tar of Git or MSYS cannot read a zip file.
set "PATH=%SystemRoot%\System32;%PATH%"
set "german="
reg query "HKCU\Control Panel\International" /v LocaleName 2>nul | find " de-" >nul
if not errorlevel 1 set "german=1"
if not exist "%installer%" goto zipped
if not exist "%python%" goto install
"%python%" "%installer%" --is-current 2>nul
if "%errorlevel%"=="0" goto run

:install
if /i "%PROCESSOR_ARCHITECTURE%%PROCESSOR_ARCHITEW6432%"=="x86" goto unsupported
ver | find " 6." >nul
if not errorlevel 1 goto unsupported
call :find_python
if defined base goto have_python

call :say "The referee needs its own Python (about 60 MB, kept in this folder). Download it now? [Y/n]" "Der Schiedsrichter braucht ein eigenes Python (etwa 60 MB, bleibt in diesem Ordner). Jetzt herunterladen? [J/n]"
set "answer=y"
set /p "answer="
if /i not "%answer:~0,1%"=="y" if /i not "%answer:~0,1%"=="j" goto declined
for /f "usebackq tokens=1-3" %%a in ("%root%\scripts\installer\uv.txt") do if "%%a"=="windows-x86_64" set "checksum=%%b"
for /f "usebackq tokens=1-3" %%a in ("%root%\scripts\installer\uv.txt") do if "%%a"=="windows-x86_64" set "address=%%c"
if exist "%runtime%\uv" rmdir /s /q "%runtime%\uv"
if exist "%runtime%\python" rmdir /s /q "%runtime%\python"
mkdir "%runtime%\uv"
if not exist "%runtime%\uv" goto read_only
call curl --fail --silent --show-error --location --output "%runtime%\uv\uv.zip" "%address%"
if errorlevel 1 goto offline
call certutil -hashfile "%runtime%\uv\uv.zip" SHA256 >"%runtime%\uv\checksum.txt"
find "%checksum%" <"%runtime%\uv\checksum.txt" >nul
if errorlevel 1 goto altered
call tar -xf "%runtime%\uv\uv.zip" -C "%runtime%\uv"
if errorlevel 1 goto altered
pushd "%runtime%\uv"
for /d %%d in (uv-*.data) do set "uv=%runtime%\uv\%%d\scripts\uv"
popd
rem uv holds the checksum of each Python that it offers. On ARM too this is the Intel one, whose OpenCV plays video.
call "%uv%" python install cpython-3.13-windows-x86_64-none --install-dir "%runtime%\python" --no-bin --no-registry --no-cache --no-config --quiet 2>"%runtime%\uv.log"
set "status=%errorlevel%"
rmdir /s /q "%runtime%\uv"
rem Under OneDrive uv fails after unpacking Python, over a junction that is not needed.
call :find_python
if defined base goto have_python
if "%status%"=="0" goto unsupported
type "%runtime%\uv.log"
goto offline

:have_python
%base% "%installer%" %*
if errorlevel 1 goto failed

:run
"%python%" -P "%root%\scripts\installer\run.py" referee %*
set "status=%errorlevel%"
rem A double click gives no arguments, and its window would close over the message.
if not "%status%"=="0" if "%~1"=="" pause
exit /b %status%

:find_python
set "base="
if not exist "%runtime%\python" goto find_installed
pushd "%runtime%\python"
for /d %%d in (cpython-*) do if not defined base call :try "%runtime%\python\%%d\python.exe"
popd
:find_installed
for %%v in (3.13 3.12 3.11 3.14) do if not defined base call :try py -V:%%v
if not defined base call :try python
exit /b

:try
rem The Python install manager would otherwise download a version that is asked for.
set "PYTHON_MANAGER_AUTOMATIC_INSTALL=false"
%* "%installer%" --suits <nul >nul 2>&1
if "%errorlevel%"=="0" set base=%*
exit /b

:say
if defined german goto say_german
echo %~1
exit /b
:say_german
echo %~2
exit /b

:zipped
call :say "Unpack the whole ZIP file first (right click, Extract All), and start from the new folder." "Entpacke zuerst die ganze ZIP-Datei (Rechtsklick, Alle extrahieren) und starte aus dem neuen Ordner."
goto failed
:unsupported
call :say "The referee cannot run on this computer: it needs 64-bit Windows 10 or newer (on ARM, Windows 11)." "Dieser Computer eignet sich nicht: Der Schiedsrichter braucht mindestens Windows 10 mit 64 Bit (mit ARM Windows 11)."
goto failed
:declined
call :say "Nothing was downloaded." "Es wurde nichts heruntergeladen."
goto failed
:read_only
call :say "I cannot write to this folder. Move it to Documents." "Ich kann in diesen Ordner nicht schreiben. Verschiebe ihn nach Dokumente."
goto failed
:offline
call :say "The download failed. Check the internet connection and start again." "Der Download ist fehlgeschlagen. Sieh nach der Internetverbindung und starte noch einmal."
goto failed
:altered
call :say "The download is damaged or was altered, so I did not run it. Please start again." "Der Download ist defekt oder nicht das Original, deshalb starte ich ihn nicht. Bitte versuche es noch einmal."
:failed
if "%~1"=="" pause
exit /b 2

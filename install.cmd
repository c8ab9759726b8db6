@echo off
rem Windows: installs Tellwise from this folder, makes its shortcut and opens it. Run it again to upgrade.
setlocal
cd /d "%~dp0"
if not exist pyproject.toml (
    echo Unpack the whole zip file first, then open install.cmd in the unpacked folder.
    goto failed
)

rem Inherited from PowerShell 7, this would make Windows PowerShell load modules that it cannot run.
set "PSModulePath="

rem uv brings its own Python, and needs no administrator.
set "UV_TOOL_BIN_DIR=%USERPROFILE%\.local\bin"
set "PATH=%PATH%;%UV_TOOL_BIN_DIR%"
uv --version >nul 2>nul
if errorlevel 1 powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/install.ps1 | iex"

set "INSTALL=uv tool install --managed-python --python 3.11 --compile-bytecode --reinstall-package tellwise"
%INSTALL% .
if errorlevel 1 goto failed

rem The tools' folder may have any letters in its name, and uv prints it as UTF-8.
chcp 65001 >nul
for /f "delims=" %%D in ('uv tool dir') do set "TOOLS=%%D"
rem Polars warns if the processor lacks AVX2, which its usual build needs.
"%TOOLS%\tellwise\Scripts\python.exe" -W error::RuntimeWarning -c "import polars" 2>nul
if errorlevel 1 %INSTALL% --with "polars[rtcompat]" .
if errorlevel 1 goto failed

rem The app compiles itself in the background from here on.
"%UV_TOOL_BIN_DIR%\tellwise.exe" shortcut --serve
if not errorlevel 1 exit /b

:failed
pause
exit /b 1

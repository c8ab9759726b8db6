@echo off
rem Windows: installs Tellwise from this folder, makes its shortcut and opens it. Run it again to upgrade.
setlocal
cd /d "%~dp0"
if not exist pyproject.toml (
    echo Unpack the whole zip file first, then open install.cmd in the unpacked folder.
    goto failed
)

rem uv brings its own Python, and needs no administrator.
set "UV_TOOL_BIN_DIR=%USERPROFILE%\.local\bin"
set "PATH=%PATH%;%UV_TOOL_BIN_DIR%"
uv --version >nul 2>nul
if errorlevel 1 powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/install.ps1 | iex"

uv tool install --python 3.11 --reinstall-package tellwise .
if errorlevel 1 goto failed
"%UV_TOOL_BIN_DIR%\tellwise.exe" shortcut --serve
if not errorlevel 1 exit /b

:failed
pause
exit /b 1

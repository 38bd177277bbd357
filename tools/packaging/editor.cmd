@echo off
rem Opens the editor on the graph or folder that is dropped here, or else on a folder of your own.
setlocal
set "place=%~1"
if not defined place set "place=%USERPROFILE%\orograph"
if not exist "%place%" mkdir "%place%"
"%~dp0bin\orograph.exe" edit "%place%" || pause

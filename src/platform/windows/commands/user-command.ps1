# Runs a user's PowerShell command, whose text is in TSSH_COMMAND. This script goes on a command line, so it
# must contain no double quote. As in sh, the last statement decides the exit code: a program's own, or 1 for a
# cmdlet that failed.
$ProgressPreference = 'SilentlyContinue'
$env:__SuppressAnsiEscapeSequences = 1
if ($PSStyle) { $PSStyle.OutputRendering = 'PlainText' }
$OutputEncoding = [Text.UTF8Encoding]::new($false)
# Otherwise .NET Framework puts a byte order mark before whatever is piped to a program.
try { [Console]::InputEncoding = $OutputEncoding } catch {}
$tsshText = $env:TSSH_COMMAND + [char]10 + [char]10 + '$tsshSucceeded = $?'
$env:TSSH_COMMAND = $null
$tsshSucceeded = $true
$tsshCommand = $null
try { $tsshCommand = [ScriptBlock]::Create($tsshText) } catch { [Console]::Error.WriteLine($_.Exception.GetBaseException().Message) }
if (-not $tsshCommand) { exit 1 }
. $tsshCommand | Out-Default
if ($tsshSucceeded) { exit 0 }
if ($LASTEXITCODE) { exit $LASTEXITCODE }
exit 1

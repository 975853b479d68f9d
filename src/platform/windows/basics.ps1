# What both the shell and its worker need. The files of this library share one table, $t.
# They keep to what Windows PowerShell 5.1 has, and mostly to .NET, since a cmdlet's module is slow to load.

$ErrorActionPreference = 'Stop'
$ProgressPreference = 'SilentlyContinue'
$t = @{
  utf8 = [Text.UTF8Encoding]::new($false)
  onWindows = [Environment]::OSVersion.Platform -eq 'Win32NT'
}
$t.powershell = [IO.Path]::Combine($PSHOME, $(if ($PSVersionTable.PSVersion.Major -lt 6) { 'powershell' } else { 'pwsh' }))
if ($t.onWindows) { $t.powershell += '.exe' }

# Each pipe that is being read takes a thread.
$null = [Threading.ThreadPool]::SetMinThreads(32, 32)

# Commands share this console, and so print UTF-8 whatever the host's code page. There may be no console.
if ($t.onWindows) {
  try {
    [Console]::OutputEncoding = $t.utf8
    [Console]::InputEncoding = $t.utf8
  } catch {}
}

# A call is a function's name and its arguments, each "s" for text or "b" for bytes, and then base64.
function Invoke-Call([string]$call) {
  $words = $call.Split(' ')
  $values = [object[]]::new($words.Length - 1)
  for ($index = 1; $index -lt $words.Length; $index++) {
    $value = [Convert]::FromBase64String($words[$index].Substring(1))
    if ($words[$index][0] -ceq 's') { $value = $t.utf8.GetString($value) }
    $values[$index - 1] = $value
  }
  & $words[0] @values
}

function Stop-Call([string]$reason) { throw $reason }

function Get-Native([string]$path) { [IO.Path]::GetFullPath($path.Replace('\', '/')) }

function Get-Reason($failure) { $failure.Exception.GetBaseException().Message.Trim() }

# Sharing and lock violations, ReplaceFile's word for them, and EAGAIN.
function Test-Busy($failure) {
  $cause = $failure.Exception.GetBaseException()
  $cause -is [IO.IOException] -and ($cause.HResult -eq 11 -or ($cause.HResult -band 0xffff) -in 32, 33, 1175)
}

# Virus scanners and indexers hold files for a moment.
function Invoke-WithRetry([string]$heldPath, [scriptblock]$attempt) {
  $waited = [Diagnostics.Stopwatch]::StartNew()
  while ($true) {
    try { return & $attempt } catch {
      if (-not (Test-Busy $_)) { throw }
      if ($waited.ElapsedMilliseconds -gt 3000) { throw "$heldPath is held open by another process." }
    }
    [Threading.Thread]::Sleep(100)
  }
}

function Open-Shared([string]$file) { [IO.File]::Open($file, 'Open', 'Read', 'ReadWrite, Delete') }

function Open-WithRetry([string]$file) { Invoke-WithRetry $file { Open-Shared $file } }

function Read-Bytes([IO.Stream]$stream, [long]$from, [long]$most) {
  $stream.Position = $from
  $count = [Math]::Max([long]0, [Math]::Min($most, $stream.Length - $from))
  , [IO.BinaryReader]::new($stream).ReadBytes($count)
}

# Nothing, if the file is not there.
function Read-Text([string]$file) {
  try { $stream = Open-Shared $file } catch { return '' }
  try { $t.utf8.GetString((Read-Bytes $stream 0 64MB)) } finally { $stream.Dispose() }
}

# Whoever sees the file sees all of it.
function Write-Text([string]$file, [string]$text) {
  $temporary = "$file.$PID.draft"
  [IO.File]::WriteAllText($temporary, $text)
  Invoke-WithRetry $file {
    [IO.File]::Delete($file)
    [IO.File]::Move($temporary, $file)
  }
}

# -1 if nothing is there. It does not follow a link. PowerShell hides what a property throws, but not its method.
function Get-Attributes([string]$file) { [int][IO.FileInfo]::new($file).get_Attributes() }

function Test-Attribute([int]$attributes, [IO.FileAttributes]$flag) {
  $attributes -ne -1 -and ($attributes -band [int]$flag) -ne 0
}

# Of a link or junction only the link goes.
function Remove-Tree([string]$file) {
  $attributes = Get-Attributes $file
  if ($attributes -eq -1) { return }
  $isLink = Test-Attribute $attributes ReparsePoint
  $isFolder = Test-Attribute $attributes Directory
  if ((Test-Attribute $attributes ReadOnly) -and -not $isLink) { [IO.File]::SetAttributes($file, 'Normal') }
  if ($isFolder -and -not $isLink) {
    foreach ($inner in [IO.Directory]::GetFileSystemEntries($file)) { Remove-Tree $inner }
  }
  Invoke-WithRetry $file { if ($isFolder) { [IO.Directory]::Delete($file) } else { [IO.File]::Delete($file) } }
}

function Remove-Quietly { foreach ($file in $args) { try { Remove-Tree $file } catch {} } }

function Find-Entries([string]$folder, [string]$pattern) {
  try { [IO.Directory]::GetFileSystemEntries($folder, $pattern) } catch {}
}
